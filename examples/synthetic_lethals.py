"""The genes and pairs of genes without which a model of E. coli cannot grow, beside cobra's exhaustive search.

pip install . cobra && python examples/synthetic_lethals.py
"""

import time
import warnings

import cobra
import hyperprobe

MODEL = cobra.io.load_model("textbook")
# s0001 stands for the reactions that need no enzyme.
GENES = [gene.id for gene in MODEL.genes if gene.id != "s0001"]
LEAST_GROWTH = 0.01 * MODEL.slim_optimize()


def is_lethal(knockouts: list[str]) -> bool:
    with MODEL:
        for gene in knockouts:
            MODEL.genes.get_by_id(gene).knock_out()
        return bool(MODEL.slim_optimize(error_value=0) < LEAST_GROWTH)


def exhaustive_search() -> set[frozenset[str]]:
    table = cobra.flux_analysis.double_gene_deletion(MODEL, GENES, processes=1)
    lethal = set(map(frozenset, table.ids[table.growth.fillna(0) < LEAST_GROWTH]))
    return {genes for genes in lethal if not any(other < genes for other in lethal if len(other) == 1)}


def main() -> None:
    # The result says too that larger lethal sets exist.
    warnings.filterwarnings("ignore", ".*raise max_edge_size")
    began = time.perf_counter()
    # The solver makes no errors, and no further knockout restores growth.
    exact = {"false_positive": 0, "false_negative": 0}
    result = hyperprobe.learn(GENES, is_lethal, max_edge_size=2, error_rates=exact, spot_checks=False)
    learned = time.perf_counter()
    expected = exhaustive_search()
    searched = time.perf_counter()

    if not result.complete or {frozenset(edge) for edge in result.edges if len(edge) <= 2} != expected:
        raise SystemExit(f"the two searches disagree: {result}")
    print(result)
    print(f"hyperprobe: {learned - began:.2f} s; exhaustive search: {searched - learned:.2f} s")


if __name__ == "__main__":
    main()
