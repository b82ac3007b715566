# An installation for a team's coding agents. Keep it in git, beside the policies that it names.
#
#   export TOOL_CALLS_SECRET=whsec_$(openssl rand -base64 32)      # once, and give the receiver the same
#   sluice apply examples/installation.yaml --check                # what would change
#   sluice apply examples/installation.yaml
#   sluice create_user kim --role reviewer --team platform
#   sluice create_api_key laptops --for kim
teams:
  platform: {fallback: security}
  security: {}

policies:
  coding: {config: coding_agents.yaml}

clients:
  # On trial: every call is judged and stored, and none is held. Write `observing: false` to enforce.
  laptops: {team: platform, policies: [coding], observing: true, allows_personal_keys: true}
  pipelines: {team: security, policies: [agent], environment: production, observing: false}

destinations:
  tool_calls: {url: "http://127.0.0.1:9000/", secret_env: TOOL_CALLS_SECRET}
