apiVersion: apps/v1
kind: StatefulSet
metadata: {name: redis}
spec:
  serviceName: redis
  selector: {matchLabels: {app: ideastack, part: redis}}
  template:
    metadata: {labels: {app: ideastack, part: redis}}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 999, fsGroup: 999}
      containers:
        - name: redis
          image: redis:8
          command: [redis-server, --port, "6379", --dir, /data, --appendonly, "yes", --appendfsync, always, --save, "",
                    --maxmemory, 2gb, --maxmemory-policy, noeviction, --requirepass, $(REDISCLI_AUTH)]
          env:
            - {name: REDISCLI_AUTH, valueFrom: {secretKeyRef: {name: ideastack, key: REDIS_PASSWORD}}}
          # Twice maxmemory: rewriting the log forks, and accepted work goes on in a full Redis.
          resources: {requests: {cpu: 500m, memory: 4Gi}, limits: {memory: 4Gi}}
          readinessProbe: {exec: {command: [sh, -c, redis-cli -p 6379 ping | grep -q PONG]}, periodSeconds: 2}
          volumeMounts: [{name: jobs, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: jobs}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: redis}
spec:
  selector: {app: ideastack, part: redis}
  ports: [{port: 6379}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: redis}
spec:
  podSelector: {matchLabels: {app: ideastack, part: redis}}
  ingress: [{from: [{podSelector: {matchLabels: {app: ideastack}}}]}]
