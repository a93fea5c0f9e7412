apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: token}
spec: {secretTargetRef: [{parameter: personalAccessToken, name: token, key: value}]}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: app}
spec: {secretTargetRef: [{parameter: appKey, name: app, key: value}]}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: broker}
spec: {secretTargetRef: [{parameter: host, name: broker, key: value}]}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: devops}
spec: {secretTargetRef: [{parameter: personalAccessToken, name: token, key: value}, {parameter: organizationURL, name: devops, key: url}]}
---
apiVersion: v1
kind: Secret
metadata: {name: devops}
stringData: {url: "https://dev.azure.com/shop"}
---
apiVersion: v1
kind: Secret
metadata: {name: broker}
stringData: {value: "amqp://app:pw@rabbit.messaging:5672/"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: pipelines}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: runner, image: runner}]}}}
  triggers:
    - type: azure-pipelines
      metadata: {poolName: linux}
      authenticationRef: {name: devops}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: pipelines-demands}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: runner, image: runner}]}}}
  triggers:
    - type: azure-pipelines
      metadata: {poolID: "7", demands: "maven,docker", requireAllDemands: "true"}
      authenticationRef: {name: devops}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: pipelines-parent}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: runner, image: runner}]}}}
  triggers:
    - type: azure-pipelines
      metadata: {poolID: "8", parent: template}
      authenticationRef: {name: devops}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: github}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: runner, image: runner}]}}}
  triggers:
    - type: github-runner
      metadata: {owner: shop, runnerScope: org, labels: "gpu"}
      authenticationRef: {name: token}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: github-app}
spec:
  scaleTargetRef: {name: github-app}
  triggers:
    - type: github-runner
      metadata: {owner: shop, runnerScope: repo, repos: "web,api", applicationID: "1", installationID: "2"}
      authenticationRef: {name: app}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: chrome}
spec:
  scaleTargetRef: {name: chrome}
  triggers:
    - type: selenium-grid
      metadata: {url: "http://hub.selenium:4444/graphql", browserName: chrome, platformName: linux}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: edge}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: runner, image: runner}]}}}
  triggers:
    - type: selenium-grid
      metadata: {url: "http://hub.selenium:4444/graphql", browserName: MicrosoftEdge, sessionBrowserName: msedge}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: pending-at-zero}
spec:
  scaleTargetRef: {name: pending-at-zero}
  triggers:
    - type: redis-streams
      metadata: {address: "redis.cache:6379", stream: orders, consumerGroup: workers, pendingEntriesCount: "5"}
---
# It reads the same group, and always has a consumer.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: pending}
spec:
  scaleTargetRef: {name: pending}
  minReplicaCount: 1
  triggers:
    - type: redis-streams
      metadata: {address: "redis.cache:6379", stream: orders, consumerGroup: workers, pendingEntriesCount: "5"}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaTopic
metadata: {name: declared}
spec: {partitions: 3}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: kafka-declared}
spec:
  scaleTargetRef: {name: kafka-declared}
  triggers:
    - type: kafka
      metadata: {bootstrapServers: "kafka.messaging:9092", consumerGroup: a, topic: declared, lagThreshold: "1"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: kafka}
spec:
  scaleTargetRef: {name: kafka}
  triggers:
    - type: kafka
      metadata: {bootstrapServers: "kafka.messaging:9092", consumerGroup: a, topic: orders, lagThreshold: "1"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: legacy-zone}
spec:
  scaleTargetRef: {name: legacy-zone}
  triggers:
    - type: cron
      metadata: {timezone: US/Eastern, start: 0 8 * * *, end: 0 19 * * *, desiredReplicas: "2"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: secret-host}
spec:
  scaleTargetRef: {name: secret-host}
  triggers:
    - type: rabbitmq
      metadata: {queueName: orders, mode: QueueLength, value: "5"}
      authenticationRef: {name: broker}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: no-stand-in}
spec:
  scaleTargetRef: {name: no-stand-in}
  triggers:
    - type: graphite
      metadata: {serverAddress: "http://graphite.monitoring", query: jobs, queryTime: "-1minutes", threshold: "5", metricName: jobs}
