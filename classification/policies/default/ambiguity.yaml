# The model decides whether a message is ambiguous. These words find what to quote in the question.
ambiguity:
  # Verbs that ask for something without saying what.
  empty_verbs: help, assist, do, handle, deal, take, look, have a look, see, work, try, get, go, continue, proceed
  # Orders that prepare for a job, qualify it or report on it, and are no job themselves.
  ancillary_verbs: >
    read, open, look at, take a look, have a look, let me know, tell me, ask me, make sure, ensure, keep, use, include,
    help, think, note, be, leave, start, focus, follow, commit, try, go, see, act as, do
  # These announce a further job.
  additions: also, as well as, along with, in addition, additionally, separately, by the way
  # Words that name no particular thing.
  generic_words: thing, things, stuff, something, anything, everything, one, ones, someone, somebody, help, assistance
  singular_references: it, that, this, him, her
  plural_references: them, those, these
  # After "the", these need something earlier to compare with.
  back_references: same, other, others, former, latter, usual, one, ones

  # For a policy's own `alternatives`: beside one of these, a member rules out the others.
  exclusives: only, solely, exclusively, nothing but
  # For finding limits that no number can meet, since the model cannot compare numbers.
  upper_bounds: under, below, at most, no more than, less than, fewer than, maximum of, exactly
  lower_bounds: over, above, at least, no less than, more than, minimum of, exactly
  numbers: [zero, one, two, three, four, five, six, seven, eight, nine, ten]

  # These are for a policy to fill.
  synonyms: []
  conflicts: []
  alternatives: []
