//! What hints save, and what one round identifies.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use hyperprobe::evidence::Rules;
use hyperprobe::lattice::Item;
use hyperprobe::lattice::search::Cancel;
use hyperprobe::simulation::{Cost, Instance, InstanceHints, Trial, families};
use hyperprobe::strategy::Knowledge;
use hyperprobe::strategy::guided::{self, Guided};
use hyperprobe::strategy::hint::Hint;
use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::Value;

use crate::{Options, common, heading};

/// The hints, with what they say of item `i` said of `places[i]`.
fn read(hints: &InstanceHints, places: &[Item]) -> Vec<Hint> {
    let traits = hints.traits.values().map(|values| {
        let values = places.iter().zip(values).sorted_by_key(|(place, _)| **place).map(|(_, value)| value);
        if values.clone().any(Value::is_string) {
            Hint::labels(values.map(Value::as_str))
        } else {
            Hint::numbers(&values.map(Value::as_f64).collect_vec())
        }
    });
    let moved =
        |(set, score): &(Vec<Item>, f64)| (set.iter().map(|&item| places[item as usize]).sorted().collect(), *score);
    traits
        .chain(hints.scores.values().map(|scores| Hint::scores(places.len(), scores.iter().map(moved).collect())))
        .collect()
}

pub fn hints(options: &Options, files: &[PathBuf], batch: usize) -> Result<()> {
    heading(&["Instance", "No hints", "With them", "About other items"]);
    for file in files {
        let instance: Instance = serde_json::from_slice(&std::fs::read(file)?)?;
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let is_wanted = options.only.as_ref().is_none_or(|text| name.contains(text));
        let Some(hints) = instance.hints.as_ref().filter(|_| is_wanted) else { continue };
        let hidden = instance.hidden().map_err(|cause| anyhow!(cause))?;
        let cell = |hints: &InstanceHints, is_misleading: bool| {
            let costs: Vec<Cost> = options.repeat(3, |mut rng| {
                let mut places = (0..hidden.items as Item).collect_vec();
                if is_misleading {
                    places.shuffle(&mut rng);
                }
                let knowledge = Knowledge { hints: read(hints, &places).into(), ..Knowledge::default() };
                let mut trial =
                    Trial::new(Rules::new(hidden.items, instance.max_edge_size.unwrap_or(hidden.depth())), batch);
                let cost = common::play(&mut trial, &mut Guided::knowing(rng.random(), knowledge), &hidden, &mut rng)?;
                ensure!(common::is_exact(&trial, &hidden), "the result is wrong");
                Ok(cost)
            })?;
            let mean = |figure: fn(&Cost) -> usize| costs.iter().map(figure).sum::<usize>() as f64 / costs.len() as f64;
            let rounds = if batch > 1 { format!(" in {:.1}", mean(|cost| cost.rounds)) } else { String::new() };
            anyhow::Ok(format!("{:.0}{rounds}", mean(|cost| cost.experiments)))
        };
        println!(
            "| {name} | {} | {} | {} |",
            cell(&InstanceHints::default(), false)?,
            cell(hints, false)?,
            cell(hints, true)?
        );
    }
    Ok(())
}

pub fn one_round(options: &Options) -> Result<()> {
    heading(&["Items", "Edges", "Of size", "Wells", "Largest pool", "Identified"]);
    for (items, count, size, wells, cap) in
        [(100, 1, 1, 8, 100), (384, 4, 1, 48, 384), (384, 4, 1, 48, 48), (96, 4, 2, 96, 96)]
    {
        let knowledge = Knowledge { expected_edges: [(size, count)].into(), ..Knowledge::default() };
        let runs = options.repeat(200, |mut rng| {
            let (hidden, seed) = (families::uniform(&mut rng, items, &vec![size; count]), rng.random());
            let mut trial =
                Trial { budget: Some(wells), ..Trial::new(Rules { cap, ..Rules::new(items, size) }, wells) };
            common::play(&mut trial, &mut Guided::knowing(seed, knowledge.clone()), &hidden, &mut rng)?;
            let suspects = guided::outlook(&trial.evidence, seed, knowledge.clone(), &Cancel::default())?.suspects;
            let likely = suspects.into_iter().filter(|(_, chance)| *chance > 0.5).map(|(set, _)| set);
            Ok(likely.chain(trial.edges()).sorted().eq(hidden.edges_up_to(size)))
        })?;
        let identified = runs.iter().filter(|&&is_identified| is_identified).count();
        println!("| {items} | {count} | {size} | {wells} | {cap} | {identified} of {} |", runs.len());
    }
    Ok(())
}
