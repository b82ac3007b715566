import uuid
from datetime import timedelta

from django.forms import model_to_dict
from django.utils import timezone

from classification.common.compiled_sql import compiled, insert
from classification.models import ApiKey, Classification, Client
from tests.support.clients import Api
from tests.support.requests import RISKY, ROUTINE


def test_a_query_is_built_once_and_reads_the_rows_as_they_are_now(db, django_assert_num_queries):
    builds = []

    @compiled
    def keys_of(name):
        builds.append(name)
        return ApiKey.objects.select_related("client").filter(client__name=name)

    Api("one"), Api("other", ["consume"])
    assert [key.scopes for name in ("one", "other", "nobody") for key in keys_of(name)] == [["submit"], ["consume"]]
    Client.objects.update(observing=True)
    with django_assert_num_queries(1):
        assert keys_of("one")[0].client.observing is True
    assert len(builds) == 1


def test_arguments_and_columns_are_converted_as_the_orm_converts_them(api):
    def chosen(since, *ids):
        rows = Classification.objects.filter(created_at__gte=since, id__in=ids).order_by("created_at")
        return rows.values_list("id", "created_at", "enforced", "outcome")

    first, second = api.store(ROUTINE), api.store(RISKY)
    later, run = second.created_at, compiled(chosen)
    for arguments, count in [
        ((later, first.id, second.id), 1),
        ((later - timedelta(hours=1), first.id, second.id, uuid.uuid4()), 2),
        ((timezone.now(), first.id), 0),
    ]:
        assert run(*arguments) == list(chosen(*arguments))
        assert len(run(*arguments)) == count


def test_an_inserted_row_reads_back_the_same_and_can_be_saved_again(api):
    row = api.store(RISKY, metadata={"naïve": [1, None]})
    row.id, row.number, row.use = uuid.uuid4(), 2, 1
    row._state.adding = True
    insert(row)
    assert model_to_dict(Classification.objects.get(id=row.id)) == model_to_dict(row)
    assert Classification.objects.filter(id=row.id, outcome__isnull=True).exists()
    row.save()
    assert Classification.objects.count() == 2
