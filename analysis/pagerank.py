"""Does the imprecise strength rank pages as PageRank does?

python analysis/pagerank.py [FIGURE] [CITATIONS.csv]

The citations are a table of `from,to` arcs, each from a cited paper to one that cites it.
"""

from pathlib import Path

import cyclopts
import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd

import credalsim

CITATIONS = Path(__file__).resolve().parents[2] / "shared" / "data" / "linkgraph" / "cent_lit_edges.csv"
SEMANTICS = {"bayes": "#0072B2", "quadratic-energy": "#D55E00", "df-quad": "#009E73", "euler": "#CC79A7"}
# Nothing is known of the papers but their links, so four readers give each the same modest credit.
CREDITS = [0.05, 0.1, 0.15, 0.2]


def beside_pagerank(run):
    """The run's ranking, with each argument's PageRank and number of supporters."""
    graph = nx.DiGraph([link[:2] for link in run.framework.supports])
    table = run.ranking().set_index("argument")
    table["pagerank"] = pd.Series(nx.pagerank(graph, tol=1e-12, max_iter=1000)).round(10)
    return table.assign(links_in=pd.Series(dict(graph.in_degree)))


def citation_tables(path):
    """That table for the citation graph, under each semantics."""
    arcs = pd.read_csv(path, dtype=str)
    papers = sorted({*arcs["from"], *arcs["to"]}, key=int)
    readers = {"opinions": pd.DataFrame(dict.fromkeys(papers, CREDITS))}
    scenario = {"arguments": papers, "supports": arcs[["to", "from"]].to_numpy().tolist(), "agents": {"all": readers}}
    return {kind: beside_pagerank(credalsim.evaluate({**scenario, "strength": kind})) for kind in SEMANTICS}


def agreement(table):
    """Say how far the rankings agree."""
    scores = table[["comb", "strength_mean"]].round(12)
    with_pagerank = scores.corrwith(table.pagerank, method="kendall")
    with_links = scores.corrwith(table.links_in, method="kendall")
    return (
        f"Kendall's tau with PageRank {with_pagerank['comb']:.2f} by COMB and {with_pagerank['strength_mean']:.2f} "
        f"by mean strength; with the number of links in, {with_links['comb']:.2f} by COMB"
    )


def main(figure_path="pagerank.png", citations=CITATIONS):
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    pages = beside_pagerank(credalsim.evaluate("pagerank"))
    print(f"By COMB: {', '.join(pages.index)}")
    print(f"By PageRank: {', '.join(pages.sort_values('pagerank', ascending=False).index)}")
    print(f"Six pages: {agreement(pages)}")
    left.vlines(pages.pagerank, pages.strength_lower, pages.strength_upper, color=SEMANTICS["bayes"], linewidth=3)
    for name, page in pages.iterrows():
        left.annotate(name, (page.pagerank, page.strength_upper), (0, 4), textcoords="offset points", ha="center")
    left.set(title="The six pages", xlabel="PageRank", ylabel="interval of strength", ylim=(0, 1.05))

    if Path(citations).exists():
        for kind, table in citation_tables(citations).items():
            print(f"Citations, {len(table)} papers, {kind}: {agreement(table)}")
            right.scatter(table.pagerank, table.strength_mean, 12, SEMANTICS[kind], alpha=0.7, label=kind)
        right.set(title="A citation graph", xlabel="PageRank (log scale)", ylabel="mean strength", xscale="log")
        right.legend(loc="lower right")
    else:
        print(f"Citations: left out, because {citations} is absent")
        right.remove()
    figure.savefig(figure_path, dpi=130)
    print(f"Saved {figure_path}")


if __name__ == "__main__":
    cyclopts.run(main)
