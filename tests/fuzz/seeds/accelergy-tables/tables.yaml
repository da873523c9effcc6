ERT:
  version: '0.4'
  tables:
  - name: system.Buffer[1..1]
    actions:
    - {name: read, arguments: {address_delta: 1}, energy: 2.5}
    - {name: write, energy: 3.25}
    - {name: leak, energy: 0.001}
  - name: system.PE[0..3].MAC
    actions:
    - {name: compute, energy: 0.3}
ART:
  version: '0.4'
  tables:
  - name: system.Buffer[1..1]
    area: 1200.5
  - name: system.PE[0..3].router
    area: 80
