from contextlib import ExitStack

from classifier_site.api.waiting import Places


def test_a_client_alone_uses_every_place_and_gives_up_half_to_another():
    places = Places(4)
    with ExitStack() as waiting:
        first = [waiting.enter_context(places.take(1)) for _ in range(5)]
        assert [lost.is_set() for lost in first] == [False, False, False, False, True]
        second = [waiting.enter_context(places.take(2)) for _ in range(3)]
        assert [lost.is_set() for lost in first] == [True, True, False, False, True]
        assert [lost.is_set() for lost in second] == [False, False, True]
    with places.take(1) as lost:
        assert not lost.is_set()
