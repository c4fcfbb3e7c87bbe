project('demo', 'c', default_options: ['buildtype=debugoptimized'])

# A new plan, model or setting rebuilds the objects, which include the stamp as a header.
stamp = []
stamp_args = []
mlcc = find_program('mlcc', required: false)
if mlcc.found()
  stamp = custom_target(
    output: 'mlcc-stamp.h',
    command: [mlcc, 'stamp', '--sources', meson.project_source_root(), '@OUTPUT@'],
    build_always_stale: true,
  )
  stamp_args = ['-include', 'mlcc-stamp.h']
endif

executable(
  'app',
  ['../demo/main.c', '../demo/signal.c', '../demo/picture.c', '../demo/words.c', stamp],
  c_args: stamp_args,
)
