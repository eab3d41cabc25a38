apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 2
  selector: {matchLabels: {app: ideastack, part: api}}
  template:
    metadata: {labels: {app: ideastack, part: api}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: api
          image: ideastack
          command: [ideastack, api, --host, 0.0.0.0, --port, "8000"]
          envFrom: [{secretRef: {name: ideastack}}]
          env: [{name: REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379"}]
          resources: {requests: {cpu: 500m, memory: 256Mi}, limits: {memory: 1Gi}}
          # Not /readyz: with Redis away or full, callers should still get 503 with Retry-After, and their reads.
          readinessProbe: {httpGet: {path: /healthz, port: 8000}, periodSeconds: 2}
          livenessProbe: {httpGet: {path: /healthz, port: 8000}, initialDelaySeconds: 10, timeoutSeconds: 5}
          securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: api}
spec:
  selector: {app: ideastack, part: api}
  ports: [{port: 80, targetPort: 8000}]
