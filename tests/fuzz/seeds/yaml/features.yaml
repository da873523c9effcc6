%YAML 1.2
---
base: &b {x: 1, y: [a, 'b c', "d\n\u00b5"]}
own: !Tag
  <<: *b
  y: ~
text: |
  two
  lines
list:
  - - 1.5e3
  - ? key
    : yes
