# KEDA reads /v1/load, which counts the deadlines of the next two minutes as well as the work in hand.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: load}
spec:
  secretTargetRef: [{parameter: token, name: ideastack, key: KEDA_KEY}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: live}
spec:
  scaleTargetRef: {name: live}
  pollingInterval: 5
  minReplicaCount: 2
  maxReplicaCount: 50
  triggers:
    - type: metrics-api
      metricType: AverageValue
      authenticationRef: {name: load}
      metadata:
        url: http://api.ideastack.svc/v1/load
        valueLocation: live.wanted
        targetValue: "1"
        authMode: bearer
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: bulk}
spec:
  scaleTargetRef: {name: bulk}
  pollingInterval: 5
  minReplicaCount: 0
  maxReplicaCount: 20
  triggers:
    - type: metrics-api
      metricType: AverageValue
      authenticationRef: {name: load}
      metadata:
        url: http://api.ideastack.svc/v1/load
        valueLocation: bulk.wanted
        targetValue: "1"
        authMode: bearer
