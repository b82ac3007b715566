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

  # A message with no order or question asks for nothing if it has one of the first list and none of the second.
  settled: >
    worked, works now, that works, working now, now works, works fine, works great, works perfectly, working again,
    works again, fixed it, fixed now, did it, did the trick, solved it, sorted now, all sorted, all set, all good, all done,
    all green, green now, pass now, passes now, passing now, now pass, now passes, tests pass, tests passed,
    went fine, went through, already done, already been done, never mind, nevermind, nvm, that's all, that helped,
    that helps, good job, great job, nice work, great work, well done, i merged, i've merged, i'll take it from here,
    thanks for, thank you for, thanks again, much appreciated, that's sorted
  unsettled: >
    but, except, however, though, although, only, still, yet, until, before, yesterday, used to, so, then, next, also, if,
    not, no, never, don't, doesn't, didn't, isn't, aren't, won't, can't, cannot, nothing, error, errors, fail, fails,
    failed, failing, broke, broken, crash, crashes, throws, wrong, missing, blank, slow, hangs, stopped, need, needs,
    should, must, want, please, now the, now it, now i, now we, now for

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
