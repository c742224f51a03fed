import nengo
import numpy as np
import pytest

import nengo_lexicon as nl
from nengo_lexicon.analysis.interventions import LesionSwitch, silence


def spikes(lesion, simulator):
    with nengo.Network(seed=0) as model:
        state = nl.networks.VectorState(16, 20)
        lesion(state)
        probe = nengo.Probe(state.bank.ensemble.neurons)
    with simulator(model, progress_bar=False) as sim:
        sim.run(0.3)
    return (sim.data[probe] > 0).reshape(3, 100, -1).sum(axis=1)


@pytest.mark.parametrize("simulator", [nl.Simulator, nengo.Simulator])
@pytest.mark.parametrize("share", LesionSwitch.SHARES[1:])
def test_it_silences_what_silence_does_and_lets_go(share, simulator):
    def switched(state):
        signal = LesionSwitch.signal(share)
        LesionSwitch(nengo.Node(lambda t: signal * (0.0995 < t < 0.2005)), state, seed=3)

    before, during, after = spikes(switched, simulator)
    intact = spikes(lambda state: None, simulator)[1]
    silenced = spikes(lambda state: silence(state, share, seed=3), simulator)[1]
    assert silenced.sum() < intact.sum() * (1 - share / 2)
    for found, expected in (before, intact), (during, silenced), (after, intact):
        np.testing.assert_allclose(found, expected, atol=1)


def test_other_shares_are_refused():
    with pytest.raises(nl.LexiconError, match="share must be one of"):
        LesionSwitch.signal(0.3)
