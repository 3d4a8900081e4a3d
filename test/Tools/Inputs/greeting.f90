program greeting
  print '(a)', 'time 2.5'
  print '(a)', 'hello'
end program
