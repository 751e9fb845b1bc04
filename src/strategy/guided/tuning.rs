//! Every number that shapes the choices of `guided`, by the part that reads it.
//!
//! None can change a result, only its cost. They were set on the cases of `cargo bench --bench planner`, which is also
//! how to judge a change.

/// The sizes of edges that are modelled, and the first guess at their numbers.
pub mod sizes {
    /// With a guess given, at most the edges to expect of a size that it leaves out.
    pub const UNEXPECTED: f64 = 0.3;
    /// Up to this depth every size is modelled from the start. Beyond it, sizes are added as the answers call for them.
    pub const DEEPEST_AT_ONCE: usize = 16;
    /// The sizes beyond the depth that stand for all larger edges.
    pub const LARGER_SIZES: usize = 2;
    /// Beyond that depth, the sizes that are modelled at first.
    pub const FIRST_SIZES: usize = 10;
    /// With no guess given, the edges to expect at the depth, of each size beyond it, and of pairs at any depth.
    pub const EDGES_AT_DEPTH: f64 = 8.0;
    pub const EDGES_BEYOND_DEPTH: f64 = 2.0;
    pub const PAIRS_AT_ANY_DEPTH: f64 = 4.0;
    /// At any depth, the power by which that falls with the distance from pairs.
    pub const SIZE_DECAY: f64 = 1.5;
    /// The blank is tested after this many yeses, and so many more for each no.
    pub const YESES_FOR_BLANK: usize = 6;
    pub const YESES_PER_NO_FOR_BLANK: usize = 4;
}

/// The work of one plan.
pub mod effort {
    /// Word operations that one sample of the open sets may cost. Only huge, deep sessions reach it.
    pub const MOST_DRAW_WORK: usize = 30_000_000;
    /// The effort of packing, and of sampling, grows by its first amount with each so many edges, up to a multiple.
    pub const EDGES_PER_RICHNESS: usize = 12;
    pub const EDGES_PER_DRAWS: usize = 4;
    pub const MOST_RICHNESS: usize = 6;
    /// For one query: see the fields of `Effort`.
    pub const LISTED: usize = 5000;
    pub const DRAWS: usize = 400;
    pub const WORLDS: usize = 256;
    pub const PACK_STEPS: usize = 40_000;
    pub const PACK_SETS: usize = 1024;
    /// The chain gets steps for each yes-pool, counted within these limits.
    pub const CHAIN_STEPS_PER_POOL: usize = 100_000;
    pub const CHAIN_POOLS: (usize, usize) = (3, 100);
    /// For a plate. It lists as many sets for each well as a query does, up to this many wells.
    pub const PLATE_LISTED: usize = 32;
    pub const PLATE_DRAWS: usize = 4096;
    pub const PLATE_PACK_SETS: usize = 4096;
    pub const WORLDS_PER_WELL: usize = 8;
    pub const PLATE_WORLDS: (usize, usize) = (512, 1536);
    pub const CHAIN_STEPS_PER_WELL: usize = 200_000;
    pub const CHAIN_WELLS: usize = 200;
    /// Under a cap.
    pub const CAPPED_SETS: usize = 30_000;
    pub const CAPPED_PACK_STEPS: usize = 1_000_000;
}

/// Listing the open sets, and keeping up their weights.
pub mod open_sets {
    /// A backlog is taken in so many strides at most, and so many of its answers give examples.
    pub const MOST_STRIDES: usize = 500;
    pub const MOST_LESSONS: usize = 1500;
    /// The odds that a set is an edge if a user brought a yes for it.
    pub const HIT_ODDS: f64 = 4.0;
    /// The most steps spent on listing the open sets of one size, or so many for each that may be listed.
    pub const LISTING_STEPS: u64 = 30_000_000;
    pub const STEPS_PER_LISTED: u64 = 2000;
    pub const MOST_LISTED: usize = 60_000;
    /// Cleared sets kept as examples for each no and size.
    pub const EXAMPLES: usize = 12;
    /// Under noise one answer changes little, so a backlog is taken in this many at once.
    pub const NOISY_STRIDE: usize = 8;
    /// Under noise the open sets are listed anew after this many answers.
    pub const NOISY_LIST_LIFE: usize = 12;
    /// Weights recomputed for each answer, beside those that matter most.
    pub const REFRESHED: usize = 5000;
    /// With each edge past these, as many more sets may be listed as at first.
    pub const LISTING_EDGES: usize = 10;
    /// Draws to count the open sets of a size.
    pub const COUNTING_DRAWS: usize = 64;
    /// They are counted again, and a listing that failed is tried again, when the answers have grown by one part in so many.
    pub const COUNT_INTERVAL: usize = 32;
    pub const LISTING_INTERVAL: usize = 8;
    /// Draws of the sets that a no clears, and more for each edge up to a limit.
    pub const CLEARED_DRAWS: usize = 64;
    pub const CLEARED_DRAWS_PER_EDGE: usize = 4;
    pub const MOST_EXTRA_DRAWS: usize = 400;
    /// The share of new examples that calls for a new fit, within a backlog and at its end.
    pub const BACKLOG_SLACK: f64 = 0.2;
    pub const SLACK: f64 = 0.01;
    /// No set is surer than this before it is tested.
    pub const MOST_LN_ODDS: f64 = 5.0;
    /// A weight above this is recomputed after every answer, and all are after more than so many new edges.
    pub const ALWAYS_REFRESHED: f64 = 0.01;
    pub const MOST_FRESH_EDGES: usize = 8;
}

/// The rates of edges.
pub mod odds {
    /// A set is favoured if it has these odds, and they are this many times the usual ones.
    pub const FAVOURED_ODDS: f64 = 0.05;
    pub const FAVOURED: f64 = 10.0;
    /// The most edges that count towards how sure the rate of related or hinted sets is.
    pub const MOST_SHAPE: f64 = 8.0;
    /// Before any answer, the prior counts as having seen this share of the sets of each size.
    pub const PRIOR_SHARE: f64 = 0.1;
    /// The weight of the first guess is halved by this many edges.
    pub const FADING_EDGES: f64 = 4.0;
    /// Where sizes are mixed, the edges to expect of each smaller one, against those of the likeliest.
    pub const MIXED_SHARE: f64 = 0.7;
    /// From about this share of edges among the sets of a size, the pooled regression has its full say.
    pub const DENSE: f64 = 0.05;
    pub const MOST_POOLING: f64 = 0.7;
    /// The first guesses for siblings and analogues count as this many edges seen.
    pub const HOPE: f64 = 0.5;
    pub const SIBLINGS_PER_STEM: f64 = 0.5;
    pub const ANALOGUE_ODDS: f64 = 0.12;
}

/// Learning the weights of the features.
pub mod regression {
    /// The variance of a hint's weights, against that of the others.
    pub const HINT_VARIANCE: f64 = 0.6;
    /// Examples of cleared sets are thinned to about half when they pass this number.
    pub const MOST_EXAMPLES: usize = 4000;
    /// The prior variance of a weight. It starts small, so that chance patterns among a few edges cost little.
    pub const FIRST_VARIANCE: f64 = 0.2;
    pub const VARIANCE_PER_EDGE: f64 = 0.01;
    pub const MOST_VARIANCE: f64 = 2.0;
    /// An example counts half once this many edges have been found after it.
    pub const MEMORY: f64 = 12.0;
    /// Towards a new fit, an edge counts as this many cleared examples.
    pub const EDGE_NEWS: usize = 12;
    /// Newton's method stops after so many steps, or when no weight moves this far.
    pub const NEWTON_STEPS: usize = 20;
    pub const CONVERGED: f64 = 0.3;
}

/// Likeness among items.
pub mod structure {
    /// Strengths of likeness at which an item is taken as cleared along with its likes.
    pub const GRADES: [f32; 4] = [0.4, 0.69, 1.3, 2.0];
    /// The items most like an item that get a say on it.
    pub const NEIGHBOURS: usize = 24;
    /// A stem with more completions than this adds no likeness: the pairs among them grow too fast.
    pub const MOST_COMPLETIONS: usize = 256;
    /// Edges added to every item's degree, and votes to both sides, so that a few counts do not swing a ratio.
    pub const SMOOTHING: f32 = 0.7;
    pub const QUORUM: f32 = 0.02;
    /// About the strength of a swap that has held once.
    pub const FIRST_SWAP: f32 = 0.7;
}

/// What hints are taken to mean before any answer.
pub mod hints {
    /// At a weight of 1 and no discount, the scored sets would hold as many edges as all the others. Likewise their parts.
    pub const RARITY_WEIGHT: f64 = 1.0;
    pub const PART_WEIGHT: f64 = 0.7;
    pub const RARITY_DISCOUNT: f32 = 0.7;
    /// Higher scores are likelier, and so are the items of well-scored sets, and classes that have made edges together.
    pub const TOP_WEIGHT: f64 = 1.6;
    pub const LEVEL_WEIGHT: f64 = 0.1;
    pub const CELL_WEIGHT: f64 = 0.4;
    /// The edges that a combination of classes, and a class, count as having had at the usual rate.
    pub const CELL_PRIOR: f32 = 0.3;
    pub const CLASS_PRIOR: f32 = 1.5;
    /// The combinations of classes without an edge that are remembered.
    pub const MOST_CELLS: usize = 100_000;
    /// Swaps within a larger class are too many for the shortlist.
    pub const MOST_MATES: usize = 32;
}

/// The likely sets of a size that is not listed.
pub mod shortlist {
    /// From this likeness a swap puts a set on it.
    pub const LEAST_LIKENESS: f32 = 0.2;
    /// Scored sets are added while it is shorter than this, and so many parts of them once.
    pub const MOST_HINTED: usize = 20_000;
    pub const MOST_PARTS: usize = 10_000;
    pub const MOST_NAMED: usize = 60_000;
    /// The analogues of all edges are sought anew when the edges have grown by one part in so many.
    pub const GROWTH: usize = 16;
    /// Under noise, a set in more no-pools is left off.
    pub const MOST_NOS: usize = 2;
}

/// Telling a whole screen from picked results.
pub mod selection {
    /// A screen has this many pools that did not react, and one in so many answers.
    pub const FEWEST_NOS: usize = 4;
    pub const ANSWERS_PER_NO: usize = 10;
}

/// Designs for one round.
pub mod design {
    /// With no guess given and any depth, the size of the edges that a design is made for.
    pub const LARGEST_GUESSED: usize = 3;
    /// The steps for listing the open sets, and the most for weighing overlaps.
    pub const LISTING_STEPS: u64 = 3_000_000;
    pub const MOST_STEPS: f64 = 1e9;
    /// What sharing a second well with an item costs, against a well that is fuller by one item.
    pub const OVERLAP_COST: f64 = 0.3;
    /// Tries to find an item wells of its own, and after how many of them it may take one well more or less.
    pub const RETRIES: usize = 96;
    pub const RETRIES_PER_WEIGHT: usize = 24;
}

/// Sampling open sets.
pub mod sampler {
    /// The no-pools that may guide the first items of a draw. The last item is checked against all of them.
    pub const MOST_GUIDES: usize = 384;
    /// The no-pools that rank the items of a pool too large to sample.
    pub const PRESSING_POOLS: usize = 24;
}

/// Weighing the yes-pools.
pub mod posterior {
    /// A plate is planned as if the sets with this chance were confirmed.
    pub const PRESUMED: f64 = 0.55;
    /// Fewer edges than this, confirmed or likely, show no pattern worth the risk.
    pub const FEWEST_FOR_PATTERN: usize = 16;
    /// On a plate, the edges that a kind of guess may promise at first, and for each one that it has delivered.
    pub const FIRST_PROMISE: f64 = 6.0;
    pub const PROMISE_PER_EDGE: f64 = 2.0;
    /// The most yes-pools that the chain explains at once. The others wait for their turn.
    pub const MOST_POOLS: usize = 768;
    /// With this many yes-pools, their number says more about the rates of edges than the prior does.
    pub const POOLS_TO_REFIT: usize = 8;
    /// Passes of that fit, and samples in each.
    pub const PASSES: usize = 8;
    pub const SAMPLES: usize = 8;
    /// With that many yes-pools: how often each edge moves between samples, and the fresh starts of the chain.
    pub const SWEEPS: usize = 8;
    pub const RUNS: usize = 8;
    /// The moves with fewer yes-pools.
    pub const FEW_SWEEPS: usize = 2;
    /// A start, and the fit of the rates, take one part in so many of the steps for the samples.
    pub const BURN_IN: usize = 4;
    /// A glance at the open sets takes one part in so many of the usual draws.
    pub const GLANCE: usize = 16;
    /// The least share of the draws, and the fewest draws, for a size.
    pub const LEAST_DRAW_SHARE: f64 = 0.1;
    pub const FEWEST_DRAWS: usize = 12;
    /// The newest yes-pools whose overlaps are sampled too.
    pub const OVERLAPS: usize = 32;
    /// A sampled set this likely counts for its items as it is. The rest are sampled anew if they hold so many edges.
    pub const STANDS_OUT: f64 = 0.02;
    pub const WORTH_RESAMPLING: f64 = 0.01;
    /// The yes-pools make no set surer than this.
    pub const SUREST: f64 = 0.999;
}

/// The Markov chain.
pub mod chain {
    /// How much an explained yes gains in log-likelihood when answers are exact: enough to outweigh any prior.
    pub const CERTAIN: f64 = 120.0;
    /// A group with this share of the best one's weight is never drawn.
    pub const NEGLIGIBLE: f64 = 1e-7;
    /// Remembered choices are dropped when they hold more entries than this.
    pub const MOST_REMEMBERED: usize = 2_000_000;
    /// What a move costs beside the groups that it weighs.
    pub const STEPS_PER_MOVE: usize = 20;
}

/// Edges beyond the depth.
pub mod larger_edges {
    /// They are traced once this share of so many recent answers are yeses that no edge explains.
    pub const SPOILED_SHARE: f64 = 0.5;
    pub const SPOILED_WINDOW: usize = 32;
    /// Among larger edges and under noise, the share of so many recent pools that should have answered no.
    pub const QUIET_SHARE: f64 = 0.65;
    pub const RECENT: usize = 24;
    /// The worlds whose errors are counted, and the standard deviations by which those must exceed the rates.
    pub const CHECKED_WORLDS: usize = 16;
    pub const EXCESS_ERRORS: f64 = 2.0;
    /// The errors for each yes-pool that a chain which has not settled may add.
    pub const UNSETTLED: f64 = 0.17;
}

/// What users are told.
pub mod outlook {
    /// What is left is not known before so many answers, of which one in so many is a no.
    pub const ANSWERS_TO_KNOW: f64 = 32.0;
    pub const ANSWERS_PER_NO: usize = 12;
    /// The suspects that are shown.
    pub const MOST_SUSPECTS: usize = 200;
    pub const LEAST_CHANCE: f64 = 0.05;
    /// In a lab that errs, the looks that an edge or a cleared set takes, and the pools that check the result.
    pub const NOISY_LOOKS: f64 = 2.0;
    pub const CHECKING_POOLS: f64 = 20.0;
}

/// Suspects.
pub mod suspects {
    /// From this chance a set makes the sets around it less likely to be edges.
    pub const LEAST_PART: f64 = 0.05;
    /// More suspects than this would not fit the largest round.
    pub const MOST_SUSPECTS: usize = 2048;
    /// The most tests that a suspect gets in a round beyond those it needs.
    pub const MOST_SPARE_TESTS: usize = 8;
}

/// Sampled hypergraphs.
pub mod worlds {
    /// A world with more unknown edges of one size than this keeps only so many. It bounds the work on dense graphs.
    pub const MOST_EDGES: usize = 2000;
}

/// Orders of items.
pub mod order {
    /// From this likeness two items are twins, and go into pools together.
    pub const TWINS: f32 = 0.45;
    /// Larger yes-pools are too unlikely to be rebuilt by chance to be worth the search's time.
    pub const LARGEST_AVOIDED: usize = 64;
    /// Fitting a pool closely to a mere sample of the open sets gains little.
    pub const SAMPLE_STEPS: usize = 120_000;
}

/// The local search for a pool.
pub mod packing {
    /// With more items than this, moves are made in sweeps, at so many steps an item.
    pub const MOST_SCANNED: usize = 1500;
    pub const STEPS_PER_SWEPT: usize = 10;
    /// The loss of score that the search accepts at first, on average. It falls to nothing by the end.
    pub const HEAT: f64 = 0.06;
    /// The sets that a kick draws in search of two that the pool lacks.
    pub const KICK_TRIES: usize = 12;
    /// What a kick and a move cost beside the items that they weigh.
    pub const STEPS_PER_KICK: usize = 50;
    pub const STEPS_PER_MOVE: usize = 30;
    /// The share of a pool's mass over which the score's slope is taken.
    pub const SLOPE_STEP: f64 = 0.05;
    /// How far chance moves the loss of an item that may be taken out.
    pub const JITTER: f64 = 0.3;
    /// How much an item's own mass counts against adding it, beside the pool's mass and this much more.
    pub const BEND: f64 = 0.3;
    pub const BEND_MASS: f64 = 0.1;
}

/// Greedy covering under a cap.
pub mod covering_design {
    /// The counts that are updated for one pool. Past them, items are taken by the counts so far.
    pub const MOST_STEPS: usize = 8_000_000;
    /// The stems that are tried for each item added.
    pub const MOST_STEMS: usize = 32;
}

/// Pools under a cap that are fitted to each other.
pub mod joint_cover {
    /// The steps of the search for each pool, up to so many pools.
    pub const STEPS_PER_POOL: usize = 300_000;
    pub const MOST_POOLS: usize = 128;
    /// The number of sets that a swap may leave unmet, on average.
    pub const HEAT: f64 = 0.3;
}

/// The worth of settling a set.
pub mod value {
    /// Keeps values well above the rounding errors of the search for pools.
    pub const SCALE: f64 = 1e6;
    /// At 1 the sets of each size would be worth the same in all, and at 0 each set would.
    pub const EVENNESS: f64 = 0.7;
    /// How much finding edges counts against covering, for each edge that is expected, and at most.
    pub const EAGERNESS: f64 = 3.0;
    pub const MOST_EAGERNESS: f64 = 30.0;
}

/// Confirming hinted sets.
pub mod confirmation {
    /// One at a time, it begins when so many wait, and so many more for each confirmed edge.
    pub const FEWEST_WAITING: f64 = 5.0;
    pub const WAITING_PER_EDGE: f64 = 0.7;
    /// The power of its chance of a no by which such a pool is judged, and the least such chance.
    pub const CAUTION: f64 = 2.0;
    pub const LEAST_QUIET: f64 = 0.6;
}

/// One query at a time.
pub mod single {
    /// An edge needs a test of its own anyway, so only a no is paid for. From about this chance that beats a bit a query.
    pub const WORTH_TESTING: f64 = 0.27;
    /// The share of its chance of a no that a pool may lose by padding.
    pub const PADDING_RISK: f64 = 0.2;
    /// A sample of the open sets misjudges the risk of padding a well larger than this.
    pub const MOST_PADDED_ON_SAMPLES: usize = 64;
    /// The orders of a yes-pool that are tried in search of an even split.
    pub const ORDERS: usize = 6;
    /// A yes-pool is not split if it holds a suspect this likely, or fewer edges than this. So many pools are tried.
    pub const SETTLED: f64 = 0.8;
    pub const LEAST_EDGES: f64 = 0.5;
    pub const POOLS_TRIED: usize = 6;
    /// A split must tell this much, and is even enough this near to one half.
    pub const LEAST_BITS: f64 = 0.6;
    pub const EVEN_ENOUGH: f64 = 0.04;
    /// How much a covering pool aims at an even answer.
    pub const CURIOSITY: f64 = 0.7;
}

/// Following the proof through a round.
pub mod clearance {
    /// Under noise, what covering a set again tells, against the first time.
    pub const REPEAT_WORTH: f64 = 0.05;
    pub const MOST_NOS: usize = 50;
}

/// A round's direct tests.
pub mod direct {
    /// At most one well in so many clears the stems of hinted sets.
    pub const WELLS_PER_CONFIRMING: usize = 8;
    /// The first round tests a hinted set in one well of so many.
    pub const WELLS_PER_TRIAL: usize = 4;
    /// Its pools shun one hinted single for so many items, and more sets by the square of the size, as if so likely.
    pub const ITEMS_PER_SHUNNED: usize = 4;
    pub const SHUNNED: f64 = 0.5;
    /// While nearly all answers are yes the chances are rough, and a suspect must have this one.
    pub const WORTH_TESTING_BLIND: f64 = 0.75;
    /// A suspect with this chance gets a well of its own. An early round asks for more, and the last of a budget for less.
    pub const WORTH_TESTING: f64 = 0.25;
    pub const WORTH_TESTING_EARLY: f64 = 0.35;
    pub const WORTH_TESTING_LAST: f64 = 0.05;
    /// Under noise, a suspect with this chance gets all the wells that it takes to confirm it.
    pub const WORTH_CONFIRMING: f64 = 0.6;
}

/// A round's ladder of sizes.
pub mod ladder {
    /// It is used while at most one answer in so many is a no, in rounds of at least so many wells.
    pub const ANSWERS_PER_NO: usize = 8;
    pub const FEWEST_WELLS: usize = 32;
    /// It takes one well in so many.
    pub const WELLS_PER_RUNG: usize = 10;
    /// Its largest pool against the usual size, and its smallest against that.
    pub const TOP: f64 = 0.85;
    pub const SPAN: f64 = 0.15;
}

/// A round's wells inside one yes-pool.
pub mod split {
    /// They take at most this share of the free wells.
    pub const SPLIT_SHARE: f64 = 0.4;
    /// A pool is split if it holds so many edges, in up to so many ways, each of which must add this much variance.
    pub const LEAST_EDGES: f64 = 0.5;
    pub const SPLITS: usize = 4;
    pub const SPLIT_NOVELTY: f64 = 0.2;
}

/// A round's wells among too many sets to list.
pub mod narrow {
    /// What listing costs for each set of one item less, and each item of the session.
    pub const STEPS_PER_STEM_AND_ITEM: f64 = 0.08;
    /// The newest yes-pools that are looked at.
    pub const MOST_POOLS: usize = 512;
    /// A lead gets so many wells more than it has bits, and is not begun with fewer than so many.
    pub const SPARE_WELLS: usize = 4;
    pub const FEWEST_WELLS: usize = 12;
}

/// A round's informative wells.
pub mod inform {
    /// In a larger round, one pool is searched for at a time.
    pub const MOST_WELLS_TRIED: usize = 384;
    /// By this share the wells of a full plate lean towards a no, which clears sets at once, where a yes has yet to be traced.
    pub const LEAN: f64 = 0.18;
    pub const FULL_PLATE: f64 = 96.0;
    /// The fewest recent wells whose share of yeses corrects the aim, and the even answers that are counted with them.
    pub const RECENT: usize = 48;
    pub const EVEN_ANSWERS: f64 = 6.0;
    /// That correction stays within these factors on the edges in a well, since the beliefs learn from the answers too.
    pub const LEAST_EXCESS: f64 = 0.7;
    pub const MOST_EXCESS: f64 = 1.7;
    /// A round is early if the doubt is so many bits for each of its wells.
    pub const EARLY_BITS: f64 = 2.6;
    /// A well that adds less than this length explains nothing, and one well is remembered for so many worlds.
    pub const LEAST_AXIS: f32 = 0.1;
    pub const WORLDS_PER_AXIS: usize = 3;
    /// What a set keeps of its worth when the round has covered it.
    pub const STALE_WORTH: f64 = 0.002;
    /// What the doubt about the sets is worth, against settling them.
    pub const DOUBT_WORTH: f64 = 2.0;
}

/// A round's covering wells.
pub mod cover {
    /// The chance of finishing from which a round tries to.
    pub const LEAST_HOPE: f64 = 0.15;
    /// About how many more wells it takes to finish the proof in the worlds where it still lacks some.
    pub const WELLS_TO_FINISH: f64 = 3.0;
    /// Under noise, a last round leaves one well in so many for the checks.
    pub const WELLS_PER_CHECK: usize = 6;
    /// Wells are fitted to each other if a full one has this chance of a no. They keep clear of sets with the second.
    pub const QUIET_AT_CAP: f64 = 0.8;
    pub const AVOIDED: f64 = 0.05;
    /// That begins with a scan of the items for each place in a well, so it is done only up to so many steps.
    pub const MOST_SCANNED: usize = 200_000_000;
    /// The power of its chance of a no by which a covering well is judged.
    pub const CAUTION: f64 = 2.0;
}

/// All phases of a round.
pub mod plate {
    /// An informative well must add this much unexplained variance, of at most a quarter; in an early round, the second.
    pub const LEAST_NOVELTY: f64 = 0.08;
    pub const EARLY_NOVELTY: f64 = 0.15;
    /// Under noise a well that tells less is still worth having, since it outvotes a wrong answer. Under a cap,
    /// covering does that for less.
    pub const NOISY_NOVELTY: f64 = 0.03;
    /// The first round is planned as if edges were this many times denser than the planner's guess, or the user's.
    pub const FIRST_EXCESS: f64 = 1.85;
    pub const GUESSED_EXCESS: f64 = 1.1;
    /// Pools that are searched for side by side, for each well.
    pub const TRIES: usize = 2;
    /// A sample with fewer sets for each of its items is sparse.
    pub const SETS_PER_ITEM: usize = 3;
    /// Pools then heed only the sets that stand for so few, and have this chance.
    pub const FEW_COPIES: f64 = 4.0;
    pub const LEAST_HEEDED: f64 = 0.0005;
    /// A phase ends when so many searches have found no well worth adding.
    pub const MISSES: usize = 2;
    /// A set less likely than this is never tested on its own.
    pub const LEAST_SUSPECT: f64 = 0.002;
}
