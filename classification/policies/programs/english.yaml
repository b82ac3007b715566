# For telling a command from a sentence in a worded request.

# Programs whose names are words too. One of these starts a command only with a flag, a path or an operator after it.
programs: >
  find make install test time touch cut sort head tail less more diff paste copy move start format kill echo type set
  export source watch open read write mount service shutdown reboot halt truncate erase trash clear which date file
  join split wait yes true false help history link unlink patch tar zip unzip cat say top free last look script screen
  command call exec eval env at batch alias trap parallel go just task dir net swift dart python node ruby perl php java
  bash shell fish sleep tree column strings rev nice arch print printf shred stack bundle convert render serve
  host dig ping stat sync exit return shift let local declare wipe black react next flask django rails reg
  http https hive mongo mysql sqlite postgres vault consul salt stripe railway fly code cursor claude codex pass security
  mail sam eb k op drop disable enable route ip pip uv who id locate man expand fold compare reset lua composer rake
  wall amplify ash atlas bat beeline break cal cap chamber chronic cipher comm concurrently confluent console continue
  convex coverage dash diesel duplicity ed flit flock groups hash hatch hostname husky info init jest jobs kind knife
  migrate mix modal mutt neon nimble ninja parted playwright pm pod port prettier presto rush rye scoop scrub serverless
  snap snow socket sops sponge tee timeout turbo twine unset uptime w where nano del poweroff
  boundary clever curator defaults dog drone garden glance influx metal neutron nova porter prefect puppet rancher rosa
  temporal terminus unleash waypoint airflow cinder deck eject elixir groovy julia snapper timeshift astro nats
  conan hugo volta am
# These are words too, though seldom in a request. A verb among the next two words also makes one a command.
rare_words: >
  apt aptitude artisan barman borg bower brew bun cabal caddy cargo curl cypress doppler flutter flux gem gemini goose helm
  kamal mamba mocha nomad poetry tofu vagrant wrangler yarn
# A command's first argument is never one of these.
function_words: >
  the a an my our your his her their its this that these those it them me us is are was were has have had does did
  will would can could should keeps fails failed crashes says gives throws to for of in on with from by and or but if as
  about into some any every what why how when where which who not isn't doesn't won't can't vs versus i we you
  command commands error errors please use using
# After a command, one of these starts the rest of the sentence.
endings: please and then to for so because but if when since now thanks on in from which that it as with after before
