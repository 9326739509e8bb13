"""Streams made many at a time, against NumPy's own seeding."""

import numpy as np

import credalsim
from credalsim.scenario.agents.many_streams import generators
from credalsim.scenario.streams import stream, stream_seed


def test_generators_are_numpys_for_seeds_of_any_length():
    seeds = [*map(stream_seed, range(200)), 0, 1, 2**32, 2**64 - 1, 2**96 - 1, 2**96, 2**128 - 1]
    found = generators(b"".join(seed.to_bytes(16) for seed in seeds))
    for seed, generator in zip(seeds, found, strict=True):
        assert generator.bit_generator.state == np.random.PCG64(seed).state


def test_each_argument_is_drawn_from_the_stream_with_its_name():
    arguments = ["a", 'é"', "c"]
    group = {"count": 5, "distribution": {"kind": "beta", "a": 2, "b": 3}}
    population = credalsim.load_scenario({"arguments": arguments, "agents": {"all": group}}).population
    expected = [stream(7, "opinions", "all", argument).beta(2, 3, 5) for argument in arguments]
    assert population.opinions(arguments, 7).T.tolist() == np.array(expected).tolist()
