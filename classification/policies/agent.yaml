# For what a person says to an agent that can ask back by itself. These settings replace the default policy's.
on_uncertain: guess
check_completeness: false
fallback_category: null
