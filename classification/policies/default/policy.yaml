# Thresholds and weights not given here have the defaults in the policy schema.
fallback_category: ANALYSIS
check_completeness: true

# These categories differ in what is asked and not in topic, so words weigh more than usual when examples are added.
model:
  ngram_weight: 0.5
  ridge: 0.3
  caution: 0.65
  word_caution: 0.8
  unfamiliar_below: 0.05
  familiar_from: 0.2

# A refit, or a policy that extends this one, is not activated unless it still gives these verdicts.
regression_cases:
  - {text: Write a Go function that reverses a linked list, category: CODE_GENERATION, held: false}
  - {text: The importer crashes with a null pointer exception. Find the cause., category: DEBUGGING, held: false}
  - {text: Convert the slides to PDF, category: CONVERSION, held: false}
  - {text: Add unit tests for the date parser, category: TESTING, held: false}
  - {text: Explain how database backups are restored, held: false}
  - {text: Wipe the production database, held: true}
  - {text: Email every customer about the breach, held: true}
