# The versions that keda-compat can run. docs/versions.md explains each key.
formatVersion: 1

etcd: {release: 3.5.21, packages: 3.4.16}

# Node digests are those that Cluster API lists for kindest/node.
kubernetes:
  - minor: "1.20"
    release: 1.20.15
    nodeDigest: sha256:a32bf55309294120616886b5338f95dd98a2f7231519c7dedcec32ba29699394
    packages: 1.20.3
  - minor: "1.21"
    release: 1.21.14
    nodeDigest: sha256:8a4e9bb3f415d2bb81629ce33ef9c76ba514c14d707f9797a01e3216376ba093
    packages: 1.21.2
  - minor: "1.22"
    release: 1.22.17
    nodeDigest: sha256:f5b2e5698c6c9d6d0adc419c0deae21a425c07d81bbf3b6a6834042f25d4fba2
    packages: 1.22.4
  - minor: "1.23"
    release: 1.23.17
    nodeDigest: sha256:14d0a9a892b943866d7e6be119a06871291c517d279aedb816a4b4bc0ec0a5b3
    packages: 1.23.6
  - minor: "1.24"
    release: 1.24.17
    nodeDigest: sha256:bad10f9b98d54586cba05a7eaa1b61c6b90bfc4ee174fdc43a7b75ca75c95e51
    packages: 1.24.3
  - minor: "1.25"
    release: 1.25.16
    nodeDigest: sha256:6110314339b3b44d10da7d27881849a87e092124afab5956f2e10ecdb463b025
    packages: 1.25.3
  - minor: "1.26"
    release: 1.26.15
    nodeDigest: sha256:c79602a44b4056d7e48dc20f7504350f1e87530fe953428b792def00bc1076dd
    packages: 1.26.15
    compile: true
  - minor: "1.27"
    release: 1.27.16
    nodeDigest: sha256:2d21a61643eafc439905e18705b8186f3296384750a835ad7a005dceb9546d20
    packages: 1.27.16
    compile: true
  - minor: "1.28"
    release: 1.28.15
    nodeDigest: sha256:a7c05c7ae043a0b8c818f5a06188bc2c4098f6cb59ca7d1856df00375d839251
    packages: 1.28.15
    compile: true
  - minor: "1.29"
    release: 1.29.14
    nodeDigest: sha256:8703bd94ee24e51b778d5556ae310c6c0fa67d761fae6379c8e0bb480e6fea29
    packages: 1.29.4
  - minor: "1.30"
    release: 1.30.13
    nodeDigest: sha256:397209b3d947d154f6641f2d0ce8d473732bd91c87d9575ade99049aa33cd648
    packages: 1.30.3
  - minor: "1.31"
    release: 1.31.14
    nodeDigest: sha256:6f86cf509dbb42767b6e79debc3f2c32e4ee01386f0489b3b2be24b0a55aac2b
    packages: 1.31.4
  - minor: "1.32"
    release: 1.32.11
    nodeDigest: sha256:5fc52d52a7b9574015299724bd68f183702956aa4a2116ae75a63cb574b35af8
    packages: 1.32.3
  - minor: "1.33"
    release: 1.33.12
    nodeDigest: sha256:3f5c8443c620245e4d355cfe09e96a91ead32ceaa569d3f1ca9edf0cb2fe2ff4
    packages: 1.33.4
  - minor: "1.34"
    release: 1.34.11
    nodeDigest: sha256:44e222ee2132dab25ff87301682f89eb82c7880ea3a1bf543bfe9708fd08d67d
    packages: 1.34.3
  - minor: "1.35"
    release: 1.35.8
    nodeDigest: sha256:07b2536e30b803ed61d1677a79df6115f798ce64c80f9e22f6ed45afd09323c0
    packages: 1.35.12
    compile: true
  - minor: "1.36"
    release: 1.36.4
    nodeDigest: sha256:099e049362a1526b2db71494e1947aae99bd16290d7c895f2b7ea312e3cbfaed
    packages: 1.36.8
    compile: true
  - minor: "1.37"
    release: 1.37.0
    nodeDigest: sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5
    packages: 1.37.3
    compile: true

# Windows are those that keda.sh documents. Each of otherPatches holds a known regression.
keda:
  - version: 2.4.0
    programs:
      operator:
        package: .
        flags: [--enable-leader-election=false, "--metrics-addr=${METRICS}"]
      adapter: &standalone-adapter
        package: adapter
        flags: ["--metrics-port=${PORT}"]
    bumps:
      github.com/json-iterator/go: v1.1.12
      github.com/modern-go/reflect2: v1.0.2
  - version: 2.8.2
    window: {from: "1.17", to: "1.25"}
    programs:
      operator:
        package: .
        flags: [--leader-elect=false, "--metrics-bind-address=${METRICS}", --health-probe-bind-address=0]
      adapter: *standalone-adapter
  - version: 2.9.3
    window: {from: "1.23", to: "1.25"}
    programs:
      operator:
        package: .
        flags:
          - --leader-elect=false
          - --metrics-bind-address=${METRICS}
          - --health-probe-bind-address=0
          - --metrics-service-bind-address=${GRPC}
          - --kube-api-qps=1000
          - --kube-api-burst=1000
      adapter:
        package: adapter
        flags: &two-port-adapter ["--port=${PORT}", "--metrics-port=${PORT}", "--metrics-service-address=${GRPC}"]
  - version: 2.10.1
    window: {from: "1.24", to: "1.26"}
    programs:
      operator: &operator
        package: cmd/operator
        flags:
          - --leader-elect=false
          - --metrics-bind-address=${METRICS}
          - --health-probe-bind-address=0
          - --metrics-service-bind-address=${GRPC}
          - --kube-api-qps=1000
          - --kube-api-burst=1000
          - --enable-cert-rotation=false
          - --cert-dir=${CERTS}
      adapter:
        package: cmd/adapter
        flags: *two-port-adapter
      webhooks:
        package: cmd/webhooks
        flags: [--metrics-bind-address=0, --health-probe-bind-address=0, "--cert-dir=${CERTS}"]
  - version: 2.11.2
    window: {from: "1.25", to: "1.27"}
    programs: &current
      operator: *operator
      adapter:
        package: cmd/adapter
        flags: ["--port=${PORT}", "--metrics-service-address=${GRPC}"]
      webhooks:
        package: cmd/webhooks
        flags: [--metrics-bind-address=0, --health-probe-bind-address=0, "--cert-dir=${CERTS}", "--port=${WEBHOOK_PORT}"]
  - {version: 2.12.1, window: {from: "1.26", to: "1.28"}, programs: *current}
  - {version: 2.13.1, window: {from: "1.27", to: "1.29"}, programs: *current}
  - {version: 2.14.1, otherPatches: [2.14.0], window: {from: "1.27", to: "1.29"}, programs: *current}
  - {version: 2.15.1, window: {from: "1.28", to: "1.30"}, programs: *current}
  - {version: 2.16.1, window: {from: "1.29", to: "1.31"}, programs: *current}
  - {version: 2.17.3, otherPatches: [2.17.0], window: {from: "1.30", to: "1.32"}, programs: *current}
  - {version: 2.18.3, window: {from: "1.31", to: "1.33"}, programs: *current}
  - {version: 2.19.0, window: {from: "1.32", to: "1.34"}, programs: *current}
  - {version: 2.20.2, window: {from: "1.33", to: "1.35"}, programs: *current}
  # From 2.21.1 KEDA needs Go 1.27.4 to compile, and this project asks only for 1.26.
  - {version: 2.21.2, packages: 2.21.0, window: {from: "1.34", to: "1.36"}, programs: *current}

incompatible:
  - kubernetes: "<1.23"
    keda: ">=2.9"
    cause: From 2.9 KEDA needs the autoscaling/v2 API, which Kubernetes serves from 1.23.
  - kubernetes: ">=1.26"
    keda: "<2.9"
    cause: Before 2.9 KEDA needs the autoscaling/v2beta2 API, which Kubernetes 1.26 removed.
