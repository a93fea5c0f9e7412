title: An SQS trigger has queueURLFromEnv and no queueURL
source: https://github.com/kedacore/keda/issues/6712
cause: KEDA takes the name of the variable for the queue's URL, and does not look the variable up.
workaround: Write queueURL out, or upgrade to KEDA 2.17.1.
triggers: [aws-sqs-queue]
requires: {keda: ">=2.14"}

steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        replicas: 1
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            containers:
              - name: main
                image: none
                env: [{name: QUEUE_URL, value: "http://sqs.${STAND_IN}/000000000000/orders"}]
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {awsAccessKeyID: made-up, awsSecretAccessKey: made-up}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: TriggerAuthentication
      metadata: {name: login}
      spec:
        secretTargetRef:
          - {parameter: awsAccessKeyID, name: login, key: awsAccessKeyID}
          - {parameter: awsSecretAccessKey, name: login, key: awsSecretAccessKey}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        triggers:
          - type: aws-sqs-queue
            metadata: {queueURLFromEnv: QUEUE_URL, queueLength: "1", awsRegion: eu-west-1, awsEndpoint: "http://sqs.${STAND_IN}"}
            authenticationRef: {name: login}
  - metric: 3
  - expect: {request: 000000000000/orders}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}

want: created
wantReason: hpa-created
known:
  - keda: "2.17.0"
    outcome: error
    reason: trigger-fails
    symptom: no queue is called QUEUE_URL
    cause: Only this patch has the fault.
