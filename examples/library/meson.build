project('optimize', 'c')

# An installed shaderhone, or else a checkout in subprojects/shaderhone.
shaderhone = dependency('shaderhone', fallback: 'shaderhone', default_options: ['tests=false'])
executable('optimize', 'optimize.c', dependencies: shaderhone)
