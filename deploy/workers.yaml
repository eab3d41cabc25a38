# One process a pod. KEDA sets the replicas of live and bulk (scaling.yaml).
apiVersion: apps/v1
kind: Deployment
metadata: {name: live}
spec:
  selector: {matchLabels: {app: ideastack, part: live}}
  template:
    metadata: {labels: {app: ideastack, part: live}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: live
          image: ideastack
          command: [ideastack, worker, --queue, live, --alive-file, /tmp/alive]
          envFrom: [{secretRef: {name: ideastack}}]
          env: [{name: REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379"}]
          resources: {requests: {cpu: "1", memory: 1536Mi}, limits: {memory: 1536Mi}}
          livenessProbe: {exec: {command: [sh, -c, find /tmp/alive -mmin -1 | grep -q .]}, initialDelaySeconds: 60}
          securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: bulk}
spec:
  selector: {matchLabels: {app: ideastack, part: bulk}}
  template:
    metadata: {labels: {app: ideastack, part: bulk}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: bulk
          image: ideastack
          command: [ideastack, worker, --queue, bulk, --alive-file, /tmp/alive]
          envFrom: [{secretRef: {name: ideastack}}]
          env: [{name: REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379"}]
          resources: {requests: {cpu: "1", memory: 3Gi}, limits: {memory: 3Gi}}
          livenessProbe: {exec: {command: [sh, -c, find /tmp/alive -mmin -1 | grep -q .]}, initialDelaySeconds: 60}
          securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: deliver}
spec:
  replicas: 2
  selector: {matchLabels: {app: ideastack, part: deliver}}
  template:
    metadata: {labels: {app: ideastack, part: deliver}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: deliver
          image: ideastack
          command: [ideastack, worker, --queue, deliver, --alive-file, /tmp/alive]
          envFrom: [{secretRef: {name: ideastack}}]
          env: [{name: REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379"}]
          resources: {requests: {cpu: 100m, memory: 512Mi}, limits: {memory: 512Mi}}
          livenessProbe: {exec: {command: [sh, -c, find /tmp/alive -mmin -1 | grep -q .]}, initialDelaySeconds: 60}
          securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
