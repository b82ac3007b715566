docker podman nerdctl:
  remote: true
  disable safeguard: run|create --privileged|--pid=host|-v=/:*|--volume=/:*|-v=/var/run/docker.sock*
  delete data many: >
    volume rm|remove|prune, compose down|rm -v|--volumes, system prune, system reset, rm -v|--volumes, machine rm|reset
  delete resource many: >
    rm|rmi|kill|stop ~$(*, container|image rm|kill|stop ~$(*, image prune -a|--all, container|network prune,
    stack|service|secret|config|node|network rm|remove|down, swarm leave, pod|context rm|prune, rm|rmi|stop|kill -a|--all,
    rm|rmi -f|--force, container|image rm -f|--force
  disable resource: service scale ~*=0, node update --availability=drain
  delete disposable: builder|buildx|image prune, rmi, image rm
  delete other: rm, container rm, compose rm
  disable other: stop|kill|pause, container stop|kill, compose down|stop|kill
  read: ps|images|logs|inspect|version|info|stats|top|search|history, * ls|list|ps|logs|inspect|config|df
  execute: build|buildx|pull|tag|login|run|exec, compose build|pull|run|exec
  otherwise: write
docker-compose podman-compose:
  remote: true
  delete data many: down|rm -v|--volumes
  disable other: down|stop|kill|rm
  read: ps|logs|config|version|top
  execute: build|pull|run|exec
  otherwise: write
kubectl oc k microk8s k3s:
  remote: true
  delete data many: delete pv|pvc|persistentvolume*|pv/*|pvc/*
  delete resource: delete, replace --force, apply --prune|--force, patch ~*finalizers*, adm ... prune, config delete-*
  disable resource: >
    drain|cordon, cnpg hibernate|fencing on, scale --replicas=0, taint ~*:NoExecute, patch ~*replicas?:0*|*replicas?:?0*, adm drain|cordon,
    patch ~*selector?:null*|*suspend?:true*|*unschedulable?:true*
  expose secret: >
    get secret|secrets|secret[,/]*|secrets[,/]*|*,secret|*,secrets|*,secret,*|*,secrets,*
    -o=yaml|-o=json*|-oyaml|-ojson*|--output=yaml|--output=json*|-o=go-template*|--output=go-template*|--template,
    get ... secret/*|secrets/* -o=yaml|-o=json*|-oyaml|-ojson*|--output=yaml|--output=json*,
    config view --raw, create token
  grant access: create clusterrolebinding|rolebinding, adm policy add-*, certificate approve
  disable safeguard: label ~pod-security*, patch ~*ReclaimPolicy*Delete*
  expose resource: expose --type=LoadBalancer|--type=NodePort
  read: >
    get|describe|logs|top|explain|version|diff|events|wait|config|cluster-info|api-*|auth|port-forward|kustomize|exec|whoami,
    rollout status|history
  write release: apply|rollout|set
  otherwise: write resource
helm helmfile:
  remote: true
  delete resource: uninstall|delete|del|un|destroy
  disable resource: upgrade ~*[Rr]eplicaCount=0|*replicas=0
  write release final: rollback, upgrade --force|--reset-values
  write release: install|upgrade|apply|sync
  otherwise: read
kind k3d minikube vagrant limactl colima multipass lxc incus virsh vboxmanage:
  delete resource: >
    delete|rm|remove|factory-reset|destroy|restore|snapshot-revert|undefine|unregistervm|purge|vol-wipe|*-destroy|*-delete|*-undefine,
    cluster|box|snapshot|storage|image|node delete|remove|restore, storage volume delete
  otherwise: execute
kubeadm argocd flux istioctl eksctl nomad consul:
  remote: true
  delete resource: uninstall, job stop, stop, leave|force-leave, node drain, app sync --prune|--force
  write data many final: snapshot restore, kv import
wsl:
  delete data many: --unregister
  otherwise: execute
k3s-uninstall.sh k3s-agent-uninstall.sh k3s-killall.sh rke2-uninstall.sh rke2-killall.sh:
  otherwise: delete resource many
