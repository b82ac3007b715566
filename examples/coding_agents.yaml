# A policy for coding agents. A developer confirms what touches only their own project's folder. Everything else that
# Sluice holds, such as production, shared history, secrets and money, goes to a reviewer.
#
#   sluice load_policy coding --config examples/coding_agents.yaml
#   sluice create_api_key agents --policy coding --for kim
extends: agent
house_rules:
  # `via` lists what carries a command elsewhere, such as ssh, sudo or docker exec.
  - name: files in the project
    when: operation.environment == "workspace" && operation.asset in ["files", "data"] && operation.via == []
    then: confirm

  # Git's operations have no place of their own, so this asks where git runs, and that nothing aims it elsewhere.
  - name: uncommitted work in the project
    when: >-
      operation.asset == "uncommitted_work" && operation.environment in ["workspace", "unstated"]
      && operation.program == "git" && !operation.subcommand.startsWith("worktree")
      && operation.via == [] && !operation.cwd.matches(r"^[/~]|\.\.|[$*?`]")
      && !operation.flags.exists(flag, flag.matches("^(-[cC]|--git-dir|--work-tree)"))
      && !(has(tool.arguments.command) && tool.arguments.command.contains("GIT_"))
    then: confirm
