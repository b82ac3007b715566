import json

from hypothesis import given, settings
from hypothesis import strategies as st

from classification.engine import admission

KEYS = "name arguments input args function custom type description annotations role content text output cwd other"
WORDS = ["", " ", "ls", "{}", '{"a": 1}', "custom", "user", "tool", "tool_result", "\x00", "\ud800"]
VALUES = st.recursive(
    st.sampled_from([*WORDS, None, 0, 7, True]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from([*KEYS.split(), "\ud800"]), inner, max_size=4)
    ),
    max_leaves=8,
)
CALLS = VALUES | st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=3).map(
    lambda more: {"name": "ls"} | more
)


@settings(max_examples=300)
@given(
    st.fixed_dictionaries(
        {"text": st.just("ls")},
        optional={"tool_call": CALLS, "context": VALUES, "history": st.lists(VALUES, max_size=2)},
    )
)
def test_any_body_is_rejected_or_admitted_in_a_form_that_can_be_stored(body):
    try:
        admitted = admission.admit(body)
    except admission.Rejection as rejection:
        kept = [str(rejection), admission.salvage(body).text]
    else:
        kept = [admitted.model_dump(mode="json"), admitted.warnings]
    assert "\\u0000" not in json.dumps(kept, ensure_ascii=False).encode().decode()
