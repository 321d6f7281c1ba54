from ascsim._cli import main

main()
