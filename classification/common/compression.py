"""Compressing Sluice's own JSON. A verdict is too short to repeat itself, so zlib is given its usual words up front."""

import zlib

# Stored data can only be read with the dictionary that wrote it. Never edit this: add another, with a FORMAT of
# its own. What is most common comes last, where it is cheapest to refer to.
FORMAT = b"\x01"
DICTIONARY = (
    b'"escalation_id":"escalation_reason":"HIGH_RISK_LEVEL","next_system":"human_review","suggested_review_actions":['
    b'"due_at":"review_url":"message_id":"type":"request.classified","occasion":"hold","action":"approve","before":{'
    b'"after":{"ESCALATED""NEEDS_CLARIFICATION""REJECTED""CRITICAL""MODERATE""SIMPLE""passed it on""semantic""observe"'
    b'{"phrase":"start":"end":"kind":"keyword","keyword":"category":"probability":0."similarity":0."threshold":0.'
    b'"classification":"CLEAR","is_ambiguous":false,"ambiguity_reason":null,"out_of_scope":false,"routing_target":'
    b'"detected_intents":["missing_parameters":[],"contradictions":[],"ambiguous_references":[],'
    b'"clarification_question":null}"keyword_clarity""category_match_strength""input_completeness"'
    b'"context_availability":{"value":'
    b'{"log_id":"","timestamp":"","log_level":"AUDIT","event":"CLASSIFICATION_AUDIT","classification_id":"'
    b'","clarification_id":"","input_hash":"","primary_category":null,"secondary_tags":[],"complexity_level":null,'
    b'"risk_level":"MINIMAL","confidence_score":null,"state_transition":"CLASSIFIED","processing_time_ms":0.'
    b',"actor":"client:","revision":1,"requester":null,"original_input_hash":'
    b'"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","clarified_input_hash":"'
    b'","classification_result":{"operations":[],"warnings":[],"processing_time_ms":1.,"outcome":{"state":"CLASSIFIED",'
    b'"decided_by":"classifier","reviewer":null,"decided_at":"2027-01-01T00:00:00.000Z","reason":null,"note":null,'
    b'"questions":[],"primary_category":null,"secondary_tags":[],"complexity_level":null,"risk_level":"MINIMAL"}},'
    b'"classification_factors":{"confidence":null,"complexity":null,"risk":{"score":20.5,"factors":{"impact":20,'
    b'"irreversibility":30,"sensitivity":10},"surcharges":{},"evidence":null,"rules":[],"learned":null,'
    b'"min_risk":null}},"versions":{"},"tie_breaking_applied":false,"escalation_triggered":false}'
    b'{"earlier_texts":[],"pairs":[],"call_context":{"cwd":"/Users//home/","environment":"production","session":""}}'
    b'{"state":"CLASSIFIED","decided_by":"classifier","reviewer":null,"decided_at":"2028-Z","reason":null,"note":null,'
    b'"questions":[],"secondary_tags":[],"complexity_level":null}'
    b'{"requester":null,"previous_classification_id":null}'
    b'{"reason":null,"ladder":[{"tier":"rules","category":null,"confidence":null,"reason":"settled it","ms":0.}],'
    b'"state_transition":"CLASSIFIED","primary_category":null,"secondary_tags":[],"complexity_level":null,'
    b'"risk_level":"LOW","confidence_score":null,"category_probability":null,"failure_code":null}'
    b'{"state_transition":"CLASSIFIED","primary_category":null,"secondary_tags":[],"complexity_level":null,'
    b'"risk_level":"MINIMAL","confidence_score":null,"requires_clarification":false,"clarification_trigger":null,'
    b'"candidate_categories":[],"category_probability":null,"routing_priority":"normal","failure_code":null,'
    b'"ambiguity":null,"operations":[{"effect":"execute","target":"","reversible":true,"risk_level":"LOW","evidence":"'
    b'","asset":"files","reach":"one","environment":"workspace","description":"Runs Changes ","field":'
    b'"arguments.file_path","span":null},{"effect":"write"},{"effect":"read","target":"its input","reversible":true,'
    b'"risk_level":"MINIMAL","evidence":"","asset":"other","reach":"one","environment":"unstated","description":'
    b'"Reads ","field":"arguments.command","span":[0,]}],"warnings":[],"explanation":{"matches":[],"is_readable":true,'
    b'"category_scores":{},"asks":[],"nearest_examples":[],"tie_break":null,"confidence":null,"complexity":null,'
    b'"risk":{"score":10.0,"factors":{"impact":10,"irreversibility":10,"sensitivity":10},"surcharges":{},"evidence":"'
    b'","rules":[],"learned":null,"min_risk":null},"house_rules":[],"versions":{"policy":"default","policy_version":0,'
    b'"category_model":"","risk_model":"","encoder":""},"notes":[]},"processing_time_ms":0.'
)
COMPACT = (",", ":")
"""The `separators` for JSON that the dictionary fits."""


def compress(data: bytes, *, known: bytes = b"") -> bytes:
    """Compress `data`. Whatever it repeats of `known` costs almost nothing, and `decompress` needs the same `known`."""
    # No header or checksum, and a small window and tables: the defaults take longer to set up than to use.
    compressor = zlib.compressobj(wbits=-13, memLevel=5, zdict=DICTIONARY + known)
    return FORMAT + compressor.compress(data) + compressor.flush()


def decompress(data: bytes, *, known: bytes = b"") -> bytes:
    return zlib.decompressobj(wbits=-13, zdict=DICTIONARY + known).decompress(data.removeprefix(FORMAT))
