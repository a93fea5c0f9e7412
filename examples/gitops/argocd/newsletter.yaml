apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: newsletter
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/shop/gitops.git
    path: charts/mailer
    helm:
      parameters:
        - {name: maxReplicas, value: "6"}
  destination:
    server: https://kubernetes.default.svc
    namespace: marketing
