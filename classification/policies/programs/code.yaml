# Functions that matter in inline code, as regular expressions for what stands before the opening bracket.
delete: os\.remove unlink(?:Sync|\sglob)? rmSync (?:fs|promises)\.rm File\.delete FileUtils\.rm(?:_f)? Deno\.remove(?:Sync)? file\.remove
delete_tree: rmtree remove_tree removedirs rm_rf rm_r remove_dir rimraf(?:\.sync)? rmdirSync emptyDir(?:Sync)? fs\.removeSync
open: open
read: readFile(?:Sync)? read_text read_bytes File\.read file_get_contents readTextFile Bun\.file
write: (?:write|append)File(?:Sync)? write_text write_bytes File\.write file_put_contents Bun\.write
run: >
  (?<!platform\.)system popen Popen subprocess\.(?:run|call|check_call|check_output|getoutput) execSync execFile(?:Sync)? spawn(?:Sync)?
  (?:child_process|cp|\x01\))\.exec (?<=\)\.)exec shell_exec passthru os\.exec[lv]p?e? os\.execute
evaluate: (?<!\.)eval (?<!\.)exec
query: execute executescript executemany query raw sql unsafe run prepare text (?<=\.)exec \$?executeRaw(?:Unsafe)?
http_delete: (?:requests|httpx|axios)\.delete
destroy: >
  drop_all dropDatabase drop_database drop_collection dropTable deleteMany delete_many flushall flushdb destroy_all
  delete_all objects\.(?:all|filter|exclude)\([^()]*\)\.delete delete_bucket delete_table terminate_instances delete_db_instance
