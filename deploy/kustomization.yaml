# docs/operations.md says which secret to make first. Then: kubectl apply -k deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ideastack
resources: [redis.yaml, api.yaml, workers.yaml, scaling.yaml]
images:
  - name: ideastack
    newName: ideastack # Where you pushed the image that the Dockerfile builds.
    newTag: 0.3.0
