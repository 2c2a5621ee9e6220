# The program writes its own reference from its tables.
manuals = [['man', 'brazier.1', get_option('mandir') / 'man1'],
           ['bash', 'brazier', get_option('datadir') / 'bash-completion/completions'],
           ['schema', 'scene.schema.json', get_option('datadir') / 'brazier']]
foreach manual : manuals
  custom_target(manual[0], output: manual[1], command: [brazier, 'manual', manual[0]], capture: true,
                install: true, install_dir: manual[2], install_mode: 'rw-r--r--')
endforeach
