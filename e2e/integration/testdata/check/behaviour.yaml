# These keep their HPA and their outcome from KEDA 2.12 to 2.20.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: same}
spec:
  scaleTargetRef: {name: same}
  triggers: [{type: redis, metadata: {address: "redis.shop.svc:6379", listName: jobs, listLength: "7"}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: job}
spec:
  jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
  triggers: [{type: redis, metadata: {address: "redis.shop.svc:6379", listName: jobs, listLength: "7"}}]
---
# 2.20 leaves out the jobs that an agent has taken.
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: agents}
spec:
  rollout: {strategy: gradual}
  jobTargetRef:
    template:
      spec:
        containers:
          - {name: agent, image: agent, env: [{name: URL, value: "https://dev.azure.com/shop"}, {name: TOKEN, value: only-a-test}]}
  triggers:
    - type: azure-pipelines
      metadata: {poolName: builds, organizationURLFromEnv: URL, personalAccessTokenFromEnv: TOKEN}
