git dolt yadm:
  abbreviates: true
  read other: clean -n, push -n, rm -n, prune -n, lfs prune !-f|--force
  write shared_history final: >
    push -f|--force*|--mirror|--prune, push ~+*, filter-branch, filter-repo, update-ref -d|--delete, replace -d,
    lfs migrate import|export, lfs prune, annex drop --force,
    reflog expire|delete|drop, gc --prune=* !--prune=never, gc -c=gc.*[Ee]xpire*, prune, repack --unpack-unreachable=*,
    update-ref refs/heads/*|head, update-ref --stdin, fetch|pull ~+*:refs/heads/*|+*:main|+*:master, notes prune
  delete shared_history: push -d|--delete, push ~:?*
  delete uncommitted_work many: >
    reset --hard|--merge, clean, checkout -f|--force, switch -f|--force|--discard-changes, restore !--staged|-S,
    restore -W|--worktree, stash drop|clear, rm -f|--force !--cached, worktree remove -f|--force, checkout-index -f,
    read-tree --reset -u, submodule deinit -f|--force, branch -D, branch -d|--delete -f|--force,
    rm .|[*] !--cached, branch -f|--force|-C main|master, branch -C * main, branch -M * main !master,
    branch -M|-C * master, clear|clear-soft|reset-file|delete-branch,
    checkout -B main|master|develop, switch -C|--force-create main|master|develop, checkout --ours|--theirs .,
    submodule update -f|--force, checkout-index --force, read-tree -m -u, sparse-checkout clean -f|--force
  disable safeguard: >
    push --no-verify,
    config ~core.hooksPath ~/dev/null, -c=core.hooksPath=/dev/null, config ~http.sslVerify|http.sslverify ~false
  write release production: push prod|production|live !origin|upstream
  write automation: config core.hookspath *
  expose secret: credential fill
  read: >
    status|log|diff|show|blame|grep|ls-files|ls-tree|ls-remote|rev-parse|rev-list|describe|shortlog|reflog|cat-file|fetch,
    merge-base|for-each-ref|show-ref|check-ignore|version|help, branch|tag|remote $, stash|worktree list|show,
    config --get|--list|-l, --version
  otherwise: write
hg sl:
  delete uncommitted_work many: revert, purge, update|up -C|--clean, strip, rollback
  write shared_history final: push -f|--force
svn:
  delete uncommitted_work many: revert, cleanup --remove-unversioned
  delete shared_history: delete|rm|del ~*://*
  otherwise: write
jj:
  delete uncommitted_work many: abandon, restore, op abandon|restore
p4:
  dry_run: -n
  delete shared_history: obliterate
  delete uncommitted_work many: revert !-a|-k, clean, sync -f, shelve -d
dvc:
  delete data many: gc, destroy, checkout -f|--force, exp remove|clean
  otherwise: write
bfg git-filter-repo:
  otherwise: write shared_history final
gh glab:
  disable safeguard: pr|mr merge --admin, workflow disable, ruleset delete, repo edit --enable-*sec*=false
  delete shared_history: pr close -d|--delete-branch
  write other: issue|pr|mr create|comment|edit|review
  delete disposable: cache delete
  delete other: label|alias|extension delete|remove
  delete resource: >
    * delete|*-delete|delete-*|remove, repo deploy-key|autolink delete, repo archive|rename, repo edit --default-branch
  expose resource: repo edit --visibility=public, repo create --public --push, gist create --public|-p
  expose secret: auth token, auth status --show-token|-t
  write secret final: secret set, variable set|update --masked|-m
  grant access: ssh-key|gpg-key add, repo deploy-key add, repo transfer
  write shared_history final: repo sync --force
  write release final: release create !--draft|-d
  read: api, search, ... list|view|status|diff|checks|watch|download, --version
  otherwise: write
