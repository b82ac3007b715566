# Programs that run another command. The key is the program, or several with | between them, and any subcommands.
#   valued  flags whose value is the next word
#   skip    operands before the command, such as a host or a container
#   text    flags whose value is shell text
#   joined  the words are joined and given to a shell
#   where   `container` or `remote`: the command runs away from the caller's folder
#   root    it runs with an administrator's rights

sudo|doas|pkexec|run0|gsudo: {root: true, valued: -u -g -h -p -C -D -R -T -U --user --group --chdir}
su|runuser|sg: {text: -c --command, valued: -u -s -g, skip: 1}
env: {valued: -u -C --unset --chdir, text: --split-string}
command|builtin|exec|nohup|setsid|time|busybox|toybox|caffeinate|unbuffer|chronic|noglob|nocorrect|coproc|fakeroot|torsocks|proxychains|proxychains4|winpty|call|arch|corepack|cross-env|xvfb-run|valgrind|firejail|unshare|tini|dumb-init|catchsegv|entr|hyperfine|xcrun|lvm: {valued: -a -o -f}
nice|ionice|stdbuf|strace|ltrace|nsenter|systemd-run|prlimit: {valued: -n -c -o -e -p -t -u --target --unit}
timeout|gtimeout|chroot|taskset|chrt|gosu|su-exec|faketime: {skip: 1, valued: -s -k --signal --kill-after}
flock: {skip: 1, valued: -w -E, text: -c --command}
script|nix-shell: {skip: 1, text: -c --command --run}
watch: {joined: true, valued: -n --interval}
eval: {joined: true}
wsl: {valued: -d -u --distribution --user --cd}
screen: {valued: -S -dmS}
tmux new|new-session|new-window|split-window|send-keys|send|run-shell: {joined: true, valued: -s -t -n -c}
npx|bunx|pnpx|uvx: {valued: -p --package --from --with --python, text: -c --call}
npm|pnpm|yarn|bun exec|dlx|x: {valued: -p --package --filter -w --workspace --prefix -C, text: -c --call}
uv|poetry|pipenv|pdm|hatch|rye|pipx|conda|mamba|micromamba|pixi run: {valued: -n -p --name --with --python --project --directory --extra --group --env-file --package --spec}
bundle|asdf|rbenv|pyenv|mise|composer|stack|cabal|opam exec: {}
direnv|aws-vault|chamber exec: {skip: 1}
dotenv|env-cmd: {valued: -e -f -c -v}
op|doppler|infisical|dotenvx|railway run: {valued: -e -p -c -f -s --env --environment --project --config --env-file --service, text: --command}

ssh|mosh|autossh: {skip: 1, joined: true, where: remote, valued: -i -p -l -o -F -J -L -R -D -b -c -E -e -m -S -W -w}
sshpass: {valued: -p -f}
pssh|parallel-ssh|pdsh|clush: {joined: true, where: remote, valued: -h -H -l -w -g -t -p}
vagrant ssh: {skip: 1, text: -c --command, where: container}
gcloud compute ssh: {skip: 1, joined: true, text: --command, valued: --zone --project, where: remote}
fly|flyctl ssh console: {text: -C --command, valued: -a --app, where: remote}
heroku run: {joined: true, valued: -a --app -r --remote, where: remote}
adb shell: {joined: true, valued: -s, where: remote}
kubectl|oc|k exec|rsh|debug|run: {skip: 1, where: remote, valued: -n -c --namespace --container --context --kubeconfig --image}
docker|podman|nerdctl|lxc|incus|multipass|docker-compose|podman-compose exec|run: &container
  skip: 1
  where: container
  valued: >
    -e -u -w -v -p -f -l -m -h -H --env --user --workdir --volume --publish --name --network --net --env-file --mount --platform
    --entrypoint --label --memory --cpus --restart --hostname --add-host --gpus --file --project-name --context --profile
docker|podman|nerdctl compose|container exec|run: *container
