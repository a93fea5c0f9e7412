# Two objects that claim one target.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: first}
spec:
  scaleTargetRef: {name: shared}
  triggers:
    - type: cron
      metadata: {timezone: UTC, start: "0 6 * * *", end: "0 20 * * *", desiredReplicas: "2"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: second}
spec:
  scaleTargetRef: {name: shared}
  triggers:
    - type: cron
      metadata: {timezone: UTC, start: "0 6 * * *", end: "0 20 * * *", desiredReplicas: "2"}
---
# KEDA 2.12's operator panics on a vault without a credential.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: crasher}
spec:
  scaleTargetRef: {name: crasher}
  triggers:
    - type: cron
      authenticationRef: {name: vault}
      metadata: {timezone: UTC, start: "0 6 * * *", end: "0 20 * * *", desiredReplicas: "2"}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: vault}
spec:
  hashiCorpVault:
    address: http://vault.example:8200
    authentication: token
    secrets:
      - {parameter: password, path: shop, key: password}
