# A policy for coding agents. A developer confirms what touches only their own project's folder. Everything else that
# Sluice holds, such as production, shared history, secrets and money, goes to a reviewer.
#
#   sluice load_policy coding --config examples/coding_agents.yaml
#   sluice create_api_key agents --policy coding --for kim
extends: agent
house_rules:
  # Line by line, the rule asks for:
  #   - the agent's own shell, since another tool's "data" may be a bucket's or a server's;
  #   - a project that is not a whole home folder;
  #   - a program that runs inside the project, and is not carried elsewhere by ssh, sudo or docker exec;
  #   - nothing that aims it elsewhere, or brings in another folder by a link, a move or a mount;
  #   - no word of production, secrets or an agent's settings;
  #   - the project's files, or its uncommitted work, which has no place of its own.
  - name: the project's own files
    when: >-
      tool.name in ["Bash", "Shell", "run_shell_command"]
      && !(context.root == "" ? context.cwd : context.root).matches("^(~|/root|/(home|Users)/[^/]+)?/?$")
      && operation.program in ["git", "rm", "find"] && operation.via == [] && !operation.cwd.matches(r"^[/~]|\.\.|[$*?`]")
      && !operation.flags.exists(flag, flag.matches("^(-[cCHL]|-follow|--git-dir|--work-tree)"))
      && !tool.arguments.command.matches(r"GIT_|CDPATH|\b(worktree|ln|mv|mount|sshfs)\b")
      && !tool.arguments.command.matches(r"\b(prod|production|secrets?)\b|\.(claude|codex|cursor|gemini)\b")
      && (operation.asset in ["files", "data"] && operation.environment == "workspace"
        || operation.asset == "uncommitted_work" && operation.environment in ["workspace", "unstated"])
    then: confirm
