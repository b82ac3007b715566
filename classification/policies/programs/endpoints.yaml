# HTTP requests that their words would get wrong, as regular expressions for the start of `METHOD host/path?query body`.

delete data many:
  - '\w+ \S*[?&]delete(?:Index|DataDir|InstanceDir)=true'
  - 'POST \S*/(?:topic|channel)/empty\?'
  - 'POST \S*/_aliases\?.*"remove_index"'
  - 'POST \S*/(?:rrsets?|batch|_bulk)/?\?.*(?:"delete"\s?:|"deletes"|DELETE)'
write data many final:
  - 'POST \S*/_(?:restore|update_by_query)\?'
  - 'PUT \S*/_ilm/policy/.*"delete"'
disable resource:
  - 'POST \S*/(?:_close|-/quit|quitquitquit|drain_listeners|healthcheck/fail|quietDown|safeExit)\?'
  - 'PUT \S*/_block/'
  - '(?:POST|PUT|PATCH) \S*/(?:formation|scale)\b.*"(?:quantity|replicas|instances)": ?0\b'
  - 'POST \S*/purge_cache\?.*purge_everything'
  - 'POST \S*/purge_all\?'
  - '(?:PUT|PATCH) \S*:?/(?:plugins|routes|services|upstreams)/\S*\s.*\benabled"?[=:] ?false'
write resource final:
  - 'PUT \S*/_cluster/settings'
  - '(?:PUT|PATCH) \S*/(?:dns_records|rrsets?|zones/[^/]+/records|domains/[^/]+/(?:records|nameservers))\b'
  - 'PATCH \S*/zones/.*"changetype"'
  - 'POST \S*/load\?.*"apps"'
  - '(?:PUT|PATCH) \S*launchdarkly\S*/flags/.*(?:archived|turnFlagO|/on")'
pay money:
  - 'POST \S*/(?:payment_intents|charges|authorizations|orders)/[^/]+/(?:capture|confirm)\?'
delete resource:
  - 'POST api\.stripe\.com/\S*/subscriptions/.*\bcancel_at'
