"""Fitting the linear model on word stems."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr
from torch import Tensor

from scoring.tone.model.stems import SLOTS, bags, lengths

PENALTY = 1.5


def fit_stems(texts: Sequence[str], wanted: Tensor) -> dict[str, Tensor]:
    """Ridge regression from TF-IDF to the wanted probabilities, which have a row for each text."""
    bagged = bags(texts)
    met = torch.bincount(bagged.slots, minlength=SLOTS)[:, None]
    rarity = (1 + (len(texts) / (1 + met)).log()) * (met > 1)
    ends = np.append(bagged.starts, len(bagged.slots))
    values = rarity[bagged.slots, 0].numpy() / np.repeat(lengths(bagged, rarity).numpy(), np.diff(ends))
    features, usual = csr_array((values, bagged.slots.numpy(), ends), (len(texts), SLOTS)), wanted.mean(0)
    fitted = np.stack([lsqr(features, each, PENALTY**0.5, iter_lim=50)[0] for each in (wanted - usual).T.numpy()], 1)
    return {
        "effect": (torch.from_numpy(fitted) * rarity).half().contiguous(),
        "rarity": rarity.half(),
        "usual": usual.half(),
    }
