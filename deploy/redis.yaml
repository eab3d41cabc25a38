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
                    --maxmemory, 2gb, --maxmemory-policy, noeviction, --requirepass, $(REDISCLI_AUTH),
                    --slowlog-log-slower-than, "-1"]
          env:
            - {name: REDISCLI_AUTH, valueFrom: {secretKeyRef: {name: ideastack, key: REDIS_PASSWORD}}}
          # Twice maxmemory: rewriting the log forks, and accepted work goes on in a full Redis.
          resources: {requests: {cpu: 500m, memory: 4Gi}, limits: {memory: 4Gi}}
          readinessProbe: {exec: {command: [sh, -c, redis-cli -p 6379 ping | grep -q PONG]}, periodSeconds: 2}
          volumeMounts: [{name: jobs, mountPath: /data}]
        - name: disk
          image: ideastack
          command: [ideastack, watch-disk, /data]
          env:
            - {name: REDIS_PASSWORD, valueFrom: {secretKeyRef: {name: ideastack, key: REDIS_PASSWORD}}}
            - {name: REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@127.0.0.1:6379"}
          resources: {requests: {cpu: 10m, memory: 128Mi}, limits: {memory: 128Mi}}
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
          volumeMounts: [{name: jobs, mountPath: /data, readOnly: true}]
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
