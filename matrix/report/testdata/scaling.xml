<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="keda-compat" tests="8" failures="0" errors="0" skipped="2">
  <testsuite name="1.27.16/2.12.1 (process)" tests="4" failures="0" errors="0" skipped="1" timestamp="2026-01-02T03:04:05">
    <properties>
      <property name="kubernetes" value="1.27.16"></property>
      <property name="keda" value="2.12.1"></property>
      <property name="backend" value="process"></property>
      <property name="source" value="packages"></property>
    </properties>
    <testcase name="shop/api" classname="1.27.16/2.12.1 (process)" time="1.500">
      <system-out>outcome: created&#xA;verdict: ok&#xA;origin: k8s/api.yaml:1&#xA;scaling: load 0 → 0 replicas, 1 → 1, 10 → 2, 100 → 20, 1000 → 100, server down → 3, cron open → 5&#xA;message: KEDA made the HPA&#xA;logs: logs/1.27.16-2.12.1&#xA;reproduce: keda-compat check path/to/manifests --k8s 1.27.16 --keda 2.12.1 --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="shop/mail" classname="1.27.16/2.12.1 (process)" time="1.500">
      <system-out>outcome: created&#xA;verdict: ok&#xA;origin: k8s/mail.yaml:1&#xA;scaling: load 0 → 0 Jobs, 1 → 1, 10 → 5, 100 → 10, 1000 → 10, server down → 0 new Jobs&#xA;message: the ScaledJob is ready&#xA;logs: logs/1.27.16-2.12.1&#xA;reproduce: keda-compat check path/to/manifests --k8s 1.27.16 --keda 2.12.1 --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="shop/orders" classname="1.27.16/2.12.1 (process)" time="1.500">
      <system-out>outcome: created&#xA;verdict: ok&#xA;origin: k8s/orders.yaml:1&#xA;scaling: load 0 → 0 replicas, 1 → 1, 10 → 2, 100 → 20, 1000 → 100, server down → 3&#xA;differs: the replicas&#xA;on 1.27/2.12.1: load 100 → 20 replicas, server down → 3&#xA;on 1.27/2.16.1: load 100 → 10 replicas, server down → 0&#xA;differs: the request of trigger 1 (prometheus)&#xA;on 1.27/2.12.1: GET /api/v1/query query=sum(jobs)&#xA;on 1.27/2.16.1: GET /api/v1/query query=sum(jobs) namespace=shop&#xA;differs: the HPA&#39;s spec&#xA;metrics[external 1].target.averageValue: 5 on 1.27/2.12.1; 10 on 1.27/2.16.1&#xA;message: KEDA made the HPA&#xA;logs: logs/1.27.16-2.12.1&#xA;reproduce: keda-compat check path/to/manifests --k8s 1.27.16 --keda 2.12.1 --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="shop/reports" classname="1.27.16/2.12.1 (process)" time="1.500">
      <skipped message="○ not read: trigger 2 (solr): there is no stand-in for this type">outcome: created&#xA;verdict: ok&#xA;origin: k8s/reports.yaml:1&#xA;message: KEDA made the HPA&#xA;○ not read: trigger 2 (solr): there is no stand-in for this type&#xA;logs: logs/1.27.16-2.12.1&#xA;reproduce: keda-compat check path/to/manifests --k8s 1.27.16 --keda 2.12.1 --backend process --source packages&#xA;</skipped>
    </testcase>
  </testsuite>
  <testsuite name="1.27.16/2.16.1 (process)" tests="4" failures="0" errors="0" skipped="1" timestamp="2026-01-02T03:04:05">
    <properties>
      <property name="kubernetes" value="1.27.16"></property>
      <property name="keda" value="2.16.1"></property>
      <property name="backend" value="process"></property>
      <property name="source" value="packages"></property>
    </properties>
    <testcase name="shop/api" classname="1.27.16/2.16.1 (process)" time="1.500">
      <system-out>outcome: created&#xA;verdict: ok&#xA;origin: k8s/api.yaml:1&#xA;scaling: load 0 → 0 replicas, 1 → 1, 10 → 2, 100 → 20, 1000 → 100, server down → 3, cron open → 5&#xA;message: KEDA made the HPA&#xA;logs: logs/1.27.16-2.16.1&#xA;reproduce: keda-compat check path/to/manifests --k8s 1.27.16 --keda 2.16.1 --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="shop/mail" classname="1.27.16/2.16.1 (process)" time="1.500">
      <system-out>outcome: created&#xA;verdict: ok&#xA;origin: k8s/mail.yaml:1&#xA;scaling: load 0 → 0 Jobs, 1 → 1, 10 → 5, 100 → 10, 1000 → 10, server down → 0 new Jobs&#xA;message: the ScaledJob is ready&#xA;logs: logs/1.27.16-2.16.1&#xA;reproduce: keda-compat check path/to/manifests --k8s 1.27.16 --keda 2.16.1 --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="shop/orders" classname="1.27.16/2.16.1 (process)" time="1.500">
      <system-out>outcome: created with scaling-differs&#xA;verdict: ok&#xA;origin: k8s/orders.yaml:1&#xA;scaling: load 0 → 0 replicas, 1 → 1, 10 → 2, 100 → 10, 1000 → 100, server down → 0&#xA;differs: the replicas&#xA;on 1.27/2.12.1: load 100 → 20 replicas, server down → 3&#xA;on 1.27/2.16.1: load 100 → 10 replicas, server down → 0&#xA;differs: the request of trigger 1 (prometheus)&#xA;on 1.27/2.12.1: GET /api/v1/query query=sum(jobs)&#xA;on 1.27/2.16.1: GET /api/v1/query query=sum(jobs) namespace=shop&#xA;differs: the HPA&#39;s spec&#xA;metrics[external 1].target.averageValue: 5 on 1.27/2.12.1; 10 on 1.27/2.16.1&#xA;message: KEDA made the HPA&#xA;warning: scaling-differs (keda-compat): load 100 → 10 replicas instead of 20&#xA;logs: logs/1.27.16-2.16.1&#xA;reproduce: keda-compat check path/to/manifests --k8s 1.27.16 --keda 2.16.1 --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="shop/reports" classname="1.27.16/2.16.1 (process)" time="1.500">
      <skipped message="○ not read: trigger 2 (solr): there is no stand-in for this type">outcome: created&#xA;verdict: ok&#xA;origin: k8s/reports.yaml:1&#xA;message: KEDA made the HPA&#xA;○ not read: trigger 2 (solr): there is no stand-in for this type&#xA;logs: logs/1.27.16-2.16.1&#xA;reproduce: keda-compat check path/to/manifests --k8s 1.27.16 --keda 2.16.1 --backend process --source packages&#xA;</skipped>
    </testcase>
  </testsuite>
</testsuites>
