# Sluice's Slack app. Put your own SLUICE_URL in request_url.
display_information:
  name: Sluice
  description: Posts held requests to their team, with Approve and Deny.
features:
  bot_user:
    display_name: sluice
    always_online: false
oauth_config:
  scopes:
    bot:
      - chat:write
settings:
  interactivity:
    is_enabled: true
    request_url: https://sluice.example.com/slack/actions/
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
