"""The neural cost of a query under the three order encodings.

Position encoding is simulated. So is permutation decoding, with the permutation
of one position as fixed wiring. The other rows are counted from the same
building blocks. Synapses are neuron to neuron, as if each factored weight
matrix were multiplied out.
"""

import nengo
import numpy as np
from scipy import sparse

import nengo_lexicon as nl
from nengo_lexicon.algebra import normalize
from nengo_lexicon.analysis import plots
from nengo_lexicon.analysis.interventions import count_spikes
from nengo_lexicon.analysis.queries import random_decodings, random_resonances
from nengo_lexicon.harness.experiment import Experiment
from nengo_lexicon.models.session import Session
from nengo_lexicon.networks import Cleanup, VectorState
from nengo_lexicon.networks.bank import SYNAPSE, transform

counters = []


def add_counter(model):
    counters.append(count_spikes(model))


def observed(trace, session):
    """Spikes in the query, and the time from which the final answer leads over every 20 ms."""
    best, latency = trace.scores().argmax(), trace.t[-1]
    while latency > 0.01 and trace.scores(latency - 0.005, 0.02).argmax() == best:
        latency -= 0.005
    return session.simulator.data[counters[-1]].sum(), 1000 * latency


def permutation_decoder(lexicon):
    size = lexicon.dimensions
    with nengo.Network() as model:
        # Sums of sparse vectors have a few large elements.
        model.states = {"memory": VectorState(size, length=max(1, size**0.5 / 12))}
        model.cleanup = Cleanup(normalize(lexicon.environment))
        wiring = sparse.eye_array(size, format="csr")[np.argsort(lexicon.encoding.power(1))]
        nengo.Connection(
            model.states["memory"].output,
            model.cleanup.input,
            transform=transform(wiring),
            synapse=SYNAPSE,
        )
    return model


with Experiment(__file__, __doc__, queries=20) as run:
    lexicon, count, seed = run.train(), run.args.queries, run.args.seed
    decodings, seen = random_decodings(lexicon, count, seed), {}
    with nl.SpikingLexicon(lexicon, seed, prepare=add_counter) as brain:
        phrases = random_resonances(lexicon, run.corpus, count, seed, length=12)
        for model, queries in (nl.models.Decoding, decodings), (nl.models.Resonance, phrases):
            seen[model.__name__] = [
                observed(brain.trace(task, *query), brain.session(model, "order"))
                for task, query in queries
            ]
    rival = run.train(order_encoding="permutation")
    session = Session(lambda: permutation_decoder(rival), seed, nl.Simulator, add_counter)
    with session.simulator:
        stimuli = [[(0.2, {"memory": rival.vector(word, "order")})] for _, (word, _) in decodings]
        seen["permutation"] = [
            observed(session.run(s, rival.words, 0.15), session) for s in stimuli
        ]

    size, sizes = lexicon.dimensions, nl.SpikingSettings()
    state, memory, items = (
        size * sizes.per_dimension,
        size * sizes.per_sum,
        len(lexicon) * sizes.per_word,
    )
    squares = 6 * (size // 2 + 1) * sizes.per_square
    into_squares, recurrent = 2 * state * squares, memory * sizes.per_sum
    # A gate on each of the twelve routes, which meet again, would make the position a neural input.
    gated, gate_synapses = 12 * state, 12 * state * sizes.per_dimension
    # A twelve-word phrase has 27 n-grams and 5 further prefixes. One convolution folds them in
    # turn, with a working memory for the running n-gram, one for a prefix, and one for the sum.
    table = [
        (
            "position",
            "decoding",
            2 * state + squares + items,
            into_squares + squares * items,
            1,
            "Decoding",
        ),
        (
            "position",
            "resonance",
            2 * state + squares + memory + items,
            into_squares + squares * memory + recurrent + memory * items,
            12,
            "Resonance",
        ),
        ("permutation, one position", "decoding", state + items, state * items, 0, "permutation"),
        (
            "permutation, gated",
            "decoding",
            2 * state + gated + items,
            2 * gate_synapses + state * items,
            0,
            None,
        ),
        (
            "permutation, gated",
            "resonance",
            state + gated + memory + items,
            gate_synapses + gated * sizes.per_sum + recurrent + memory * items,
            0,
            None,
        ),
        (
            "n-gram",
            "decoding",
            2 * state + squares + items,
            into_squares + squares * items,
            1,
            None,
        ),
        (
            "n-gram",
            "resonance",
            2 * state + squares + 3 * memory + items,
            into_squares + 5 * squares * memory + 3 * recurrent + memory * items,
            32,
            None,
        ),
    ]
    rows, like = [], {}
    for encoding, task, neurons, synapses, convolutions, simulated in table:
        turns = max(convolutions, 12) if task == "resonance" else 0
        if simulated:
            spikes, latency = np.mean(seen[simulated], axis=0)
            like.setdefault(task, (spikes / neurons / (100 * turns + 150), latency - 100 * turns))
        else:  # At position encoding's mean firing rate, and 100 ms for each turn.
            spikes, latency = (
                like[task][0] * neurons * (100 * turns + 150),
                100 * turns + like[task][1],
            )
        rows.append(
            {
                "model": f"{encoding}: {task}",
                "convolutions": convolutions,
                "neurons (thousands)": neurons / 1e3,
                "synapses (billions)": synapses / 1e9,
                "spikes (millions)": spikes / 1e6,
                "latency (ms)": latency,
                "spikes and latency are": "simulated" if simulated else "counted",
            }
        )
    run.table("plausibility", rows)
    with run.figure("plausibility", 4, width=3.2) as axes:
        for i, (ax, measure) in enumerate(zip(axes, list(rows[0])[2:6], strict=True)):
            plots.plot_bars(rows, "model", [measure], ax).tick_params(labelleft=i == 0)
