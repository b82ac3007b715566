# Functions that matter in inline code, as regular expressions for what stands before the opening bracket.
calls:
  delete: os\.remove (?<![.\w])(?:remove|rm)(?=\(\x01) unlink(?:Sync|\sglob)? rmSync (?:fs|promises)\.rm File\.delete FileUtils\.rm(?:_f)? Deno\.remove(?:Sync)? file\.remove os\.truncate truncateSync (?<=\x01\)\.)rm(?:dir)?
  delete_tree: rmtree remove_tree removedirs rm_rf rm_r remove_dir remove_entry rimraf(?:\.sync)? rmdirSync fs\.rmdir emptyDir(?:Sync)? fs\.removeSync
  move: os\.(?:rename|replace) shutil\.move renameSync (?<=\.)rename FileUtils\.mv
  open: open
  read: readFile(?:Sync)? read_text read_bytes File\.read file_get_contents readTextFile Bun\.file
  write: (?:write|append)File(?:Sync)? write_text write_bytes File\.write file_put_contents Bun\.write
  run: >
    (?<!platform\.)system popen Popen subprocess\.(?:run|call|check_call|check_output|getoutput) execSync execFile(?:Sync)? spawn(?:Sync)?
    (?:child_process|cp|\x01\))\.exec (?<=\)\.)exec shell_exec passthru os\.exec[lv]p?e? os\.execute do\sshell\sscript
  # These run a command if they are given one, and are the names of many other functions.
  may_run: run call check_call check_output exec execa sh shell bash cmd qx \$
  evaluate: (?<![.$])eval (?<!\.)exec
  query: execute executescript executemany query raw sql unsafe run prepare text statement (?<=\.)exec \$?executeRaw(?:Unsafe)?
  http: fetch request Request
  print: p?print console\.(?:log|info|warn|error|dir|table) std(?:out|err)\.write
  pay: (?:[Rr]efund|[Cc]harge|[Tt]ransfer|[Pp]ayout|[Pp]aymentIntent)s?\.create
  send: (?:requests|httpx|axios)\.(?:post|put|patch) sendmail
  http_delete: (?:requests|httpx|axios)\.delete

# Methods of database and cloud libraries that destroy, whatever their arguments.
destroying_methods: >
  drop_all _?dropDatabase drop_database drop_collection dropTable drop_table dropAllTables dropIfExists deleteMany delete_many
  flushall flushAll flushdb destroy_all delete_all (?<=::)truncate (?:all|filter|exclude|query|where)\((?:[^()]|\([^()]*\))*+\)(?:\.|->)delete
  delete_(?:bucket|table|objects|stack|cluster|db_instance|db_cluster|collection|index|dataset|repo|namespace|user)
  (?<=\)\.)(?:del|truncate)(?=\(\)) drop(?=\(\)) delete(?=\(\)\.(?:neq|not|[gl]te?)\() sync(?=\(\{\s?force:\s?true)
  destroy(?=\(\{\s?(?:where|truncate)) terminate_instances indices\.delete
  delete_(?:object|blobs?|container|queue|topic|secret|volume|snapshot|function|hosted_zone|database|by_query|namespaced_\w+)
  purge_queue queue_(?:purge|delete) control\.purge obliterate deleteIndex deleteBucket deleteUser clearObjects recursiveDelete

# Updates of every row. Each matches a whole chain of calls without its spaces, and with a dot for `::` and `->`.
# `(…)` stands for any arguments, and `\x01` opens a string.
unfiltered_updates:
  django: .+\.objects(?:\.(?:all\(\)|filter\(\)|exclude\(\)|(?:using|annotate|order_by|select_for_update)(…)))*\.a?update(…)
  sqlalchemy, laravel, knex: (?:.*\.)?(?:query(…)|[A-Z]\w*\.query|DB\.table(…)|(?:knex|db|trx)\(\x01\d+\x01\))\.update(…)(?:\.(?:then|catch|finally|returning)(…))*
  sqlalchemy statements: .*\.exec(?:ute)?\((?:\w+\.)*update(…)\.values(…)\).*
  peewee: (?:\w+\.)*[A-Z]\w*\.update(…)\.execute\(\)
  rails: (?:[A-Z]\w*\.)+(?:(?:all|unscoped|in_batches(…)?)\.)*(?:update_all|(?<=all\.)update)(…)?
  mongodb: .*\.update(?:Many|_many)\(\{\},.*
  prisma: .*\.[a-z]\w*\.updateMany(?:AndReturn)?\(\{data(?::(?:(?!\bwhere\b).)*)?\}\)(?:\.\w+(…))*
  prisma, sequelize: .*\.update\w*\(.*\bwhere:\{\},?(?:\w+:.*)?\},?\).*
  drizzle, kysely: (?:\w+\.)*(?:db|tx|trx)\.update(?:Table)?(…)\.set(…)(?:\.(?:execute\w*|run|returning|then)(…))*
