# Thresholds and weights not given here have the defaults in the policy schema.
fallback_category: ANALYSIS
usual_when_vague: DEBUGGING, CONFIGURATION, RESEARCH
check_completeness: true

# These categories differ in what is asked and not in topic, so words and the opening verb weigh more than usual.
model:
  ngram_weight: 0.5
  opening_weight: 0.4
  sharpness: 1.0
  ridge: 0.5
  caution: 1.2
  word_caution: 1.45
  unfamiliar_below: 0.05
  familiar_from: 0.2
