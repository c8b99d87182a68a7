# %% [markdown]
# # From two DataFrames to a picture of the match
#
# Each `# %%` begins a cell. VS Code, Spyder and Jupytext open this file as a notebook, and
# `python dataframes.py` runs it. It needs pandas, Matplotlib and NetworkX.

# %%
import corrmatch
import networkx as nx
import numpy as np
import pandas as pd

# %% [markdown]
# ## Two views of one network
#
# The characters of *Les Misérables*, joined by the chapters that they share (D. E. Knuth, *The
# Stanford GraphBase*, 1993). Each view loses a tenth of the edges, and the second has 18-digit
# numbers in place of names. Yours would come from `pd.read_csv`, `read_parquet` or `read_excel`.

# %%
edges = nx.to_pandas_edgelist(nx.les_miserables_graph())
names = pd.unique(edges[["source", "target"]].to_numpy().ravel())
number_of = dict(zip(names, 10**17 + np.random.default_rng(0).permutation(len(names)), strict=True))

named = edges.sample(frac=0.9, random_state=1)
rest = edges.sample(frac=0.9, random_state=2)
numbered = pd.DataFrame(
    {"id_1": rest.source.map(number_of), "id_2": rest.target.map(number_of), "count": rest.weight}
)
numbered.head()

# %% [markdown]
# ## Match
#
# The columns are found by their names. As the last line of a cell, `result` shows the summary and
# the first rows.

# %%
result = corrmatch.match(named, numbered)
print(result)

# %% [markdown]
# ## Keep the rows that you can trust
#
# Here the truth is known, so the confidences can be checked.

# %%
table = result.to_frame()
sure = table[table.confidence >= 0.9]
right = sure.a.map(number_of) == sure.b
print(f"{right.sum()} of the {len(sure)} sure rows are right")

# %% [markdown]
# ## Look at it
#
# The plot has the confidences, and one character's neighbours in both views. The page has every
# row, to search and to draw.

# %%
figure = result.plot("Javert")
figure.savefig("match.png")
result.to_html("match.html")
