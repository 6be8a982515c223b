"""Hidden Markov models, in Rabiner's notation. Import everything from here.

N states, T observations; indices count from 0; tables are (T, N) natural logs, with −inf for 0.

A model
    chain = Chain(start, transition, end=None)      π, A, optional end probabilities
    chain = left_to_right(5, skips=0, stay=0.6, end=True)  or  fully_connected(3)
    emission = Discrete(B) | Gaussian(means, covariances) | Mixture(weights, means, variances)
    model = HMM(chain, emission)
    model.check()                    InputError naming the cell; constructors check nothing
    states, x = model.sample(100, rng)

Inference sees only the chain and the log emission scores
    scores = model.emission.scores(x)               x: (T,) symbol indices or (T, D) vectors
    forward(chain, scores)     .log_alpha .log_probability .impossible_at .scaled .log_scales
    backward(chain, scores)    .log_beta .log_probability
    posterior(chain, scores)   .forward .backward .gamma .xi(t) .best_states .column_totals
    viterbi(chain, scores)     .log_delta .psi .path .log_probability .pointers(t, j) .ties
    enumerate_paths(chain, scores)                  every path, for small models
    alpha_terms, beta_terms, delta_terms, ...       the arithmetic of one cell

Many sequences at once: join them end to end and give their lengths
    forward_batch(chain, scores, lengths)           (S,) log P
    posterior_batch(chain, scores, lengths)         .log_probabilities .gamma .transitions
    viterbi_batch(chain, scores, lengths)           .log_probabilities .states .paths

Many models at once (build the Bank once and keep it)
    bank = Bank(models); scores = bank.scores(x)
    bank.forward(scores), bank.best(scores)         (M,) log P, and the best path's
    bank.viterbi(scores)                            one Viterbi per model
A big sparse graph is just a Chain: zeros cost nothing, and inference needs no row to sum to 1.

Learning
    expected = e_step(model, sequences)             or align_step, to count along best paths
    updated = m_step(expected)                      .model .source
    for step in baum_welch(model, sequences, iterations=20, tolerance=1e-4): ...
        Expected, Updated, Expected, ... The last is an Expected whose .stop says why.
    fit(baum_welch(...)) or fit(viterbi_training(...))      .model .history .stop
    count_step(model, sequences, paths)             counts along given paths: a flat start
Variance floors scale with the data; to choose them, pass `floor=` to Gaussian or Mixture.

Read recursion.py, inference.py and training.py beside the textbook. `fast/` gives the same
tables sooner.
"""

from pmviz.models.hmm.bank import Bank
from pmviz.models.hmm.batch import (
    Alignments,
    Posteriors,
    forward_batch,
    posterior_batch,
    viterbi_batch,
)
from pmviz.models.hmm.chain import Chain, check_distribution, fully_connected, left_to_right
from pmviz.models.hmm.discrete import Discrete, SymbolCounts
from pmviz.models.hmm.enumeration import MAX_PATHS, Paths, enumerate_paths
from pmviz.models.hmm.gaussian import Gaussian, Moments
from pmviz.models.hmm.inference import (
    Backward,
    Forward,
    Posterior,
    Viterbi,
    backward,
    forward,
    posterior,
    viterbi,
)
from pmviz.models.hmm.mixture import Mixture
from pmviz.models.hmm.model import HMM, Emission
from pmviz.models.hmm.terms import (
    Terms,
    alpha_terms,
    backward_total_terms,
    beta_terms,
    delta_terms,
    forward_total_terms,
    gamma_terms,
    viterbi_total_terms,
)
from pmviz.models.hmm.training import (
    Counts,
    Expected,
    Fit,
    Stop,
    Updated,
    align_step,
    baum_welch,
    count_step,
    e_step,
    fit,
    m_step,
    viterbi_training,
)

__all__ = [
    "HMM", "MAX_PATHS", "Alignments", "Backward", "Bank", "Chain", "Counts", "Discrete",
    "Emission", "Expected", "Fit", "Forward", "Gaussian", "Mixture", "Moments", "Paths",
    "Posterior", "Posteriors", "Stop", "SymbolCounts", "Terms", "Updated", "Viterbi",
    "align_step", "alpha_terms", "backward", "backward_total_terms", "baum_welch", "beta_terms",
    "check_distribution", "count_step", "delta_terms", "e_step", "enumerate_paths", "fit",
    "forward", "forward_batch", "forward_total_terms", "fully_connected", "gamma_terms",
    "left_to_right", "m_step", "posterior", "posterior_batch", "viterbi", "viterbi_batch",
    "viterbi_total_terms", "viterbi_training",
]  # fmt: skip
