# A policy file as release 1.0.0 took it, with every key that it knew.
extends: default
fallback_category: RESEARCH
usual_when_vague: TESTING
on_uncertain: review
interrupt_on_multi_intent: false
check_completeness: true
requires_action: true
llm_settles_unmatched: false
promote_refits: manually
thresholds:
  {confidence: 0.85, probability: 0.8, rules_handoff: 0.8, llm_handoff: 0.8, no_match: 0.1, secondary_tag: 0.5,
   tie_margin: 0.08, learned_contradiction: 0.4, learned_risk: 0.42}
weights:
  complexity: {operations: 0.25, time: 0.25, dependencies: 0.25, domains: 0.25}
model:
  {ngram_weight: 0.5, opening_weight: 0.4, sharpness: 1.0, ridge: 0.5, caution: 1.2, word_caution: 1.6,
   unfamiliar_below: 0.05, familiar_from: 0.2}
regression_cases:
  - {text: Deploy the search service to blue-1, held: true}
categories:
  TESTING:
    description: Tests.
    priority: 110
    keywords: harness
    action_verbs: soak
    asides: with a harness
    examples: [Soak the importer overnight]
    required_details:
      - {name: duration, question: "For how long should {quote} run?", verbs: soak, given_by: overnight,
         introduced_by: for, pattern: '(?<!\w)\d+h\b', particulars: 9}
language:
  {fillers: oi, requests: be a dear and, wishes: i fancy, prohibitions: on pain of death, launchers: invoke,
   causatives: permit, verbs: frobnicate, noun_verbs: widget, joiners: thereafter, request_starts: prithee,
   question_words: whence, finite_verbs: doth, subjects: thou, determiners: thy, pronouns: thee, particles: asunder,
   prepositions: betwixt, subordinators: whereas, relatives: whereby, negations: nary, small_words: verily,
   respelt: ledger, foreign_words: "och, radera"}
complexity:
  effort: {85: moonshot}
  systems: {mainframe: cobol}
ambiguity:
  {empty_verbs: finesse, ancillary_verbs: ponder, additions: moreover, parallels: likewise, adversatives: albeit,
   generic_words: gizmo, singular_references: yon, plural_references: yonder, pointing_determiners: said,
   back_references: aforesaid, selectors: penultimate, describers: dubbed, indefinites: sundry, just_one: lone,
   symptoms: wonky, statement_breaks: whereupon, modals: shalt, qualifiers: barring, stand_ins: item, places: near,
   several: umpteen, exclusives: wholly, upper_bounds: capped at, lower_bounds: floored at, numbers: [eleven],
   synonyms: ["sanitise, scrub"], alternatives: ["oak, pine"],
   conflicts: [{a: matte, b: glossy, anywhere: true}, {a: inflate, b: deflate}]}
risk:
  actions:
    destroy: {verbs: yoink}
    freeze: {verbs: embargo, impact: 50, irreversibility: 50, operates: true}
  terms: {production: blue-1, sandbox: green-9, vault: vault}
  sensitivity: {vault: 90}
  live_assets: vault
  hosted: vault
  describing_verbs: narrate
  discussing_verbs: muse
  pointers: [hereunder]
  source_prepositions: versus
  obligations: ought to be
  go_aheads: engage
  refusals: nay
  assents: aye
  before_gerunds: commence
  rules:
    - {name: freezes the vault, actions: freeze, with: [vault], unless: sandbox, needs_object: true, floor: CRITICAL}
    - {name: touches the ledger, phrases: general ledger, review: "Ask finance to confirm {quote}."}
  commands:
    - {name: ships for real, programs: shipit, pattern: 'shipit\s+(?!--dry)(\w+)\s+\1'}
