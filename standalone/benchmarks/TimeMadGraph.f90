! Times the helicity-recycled matrix element of a MadEvent subprocess, without MadEvent's bookkeeping.
! points.txt holds the numbers of legs and points, the seconds to run, and then the momenta.
program time_madgraph
  implicit none
  double precision, parameter :: alpha_s = 0.118d0
  double precision :: g, channel_t_limit, small_width
  integer :: channel_strategy
  common /strong/ g
  common /to_channel_strat/ channel_t_limit, channel_strategy
  common /narrow_width/ small_width
  double precision, allocatable :: momenta(:, :, :), terms(:)
  integer, allocatable :: directions(:)
  double precision :: seconds, start, now
  integer :: legs, points, point, calls, file

  open (newunit=file, file='points.txt', status='old')
  read (file, *) legs, points, seconds
  allocate (momenta(0:3, legs, points), terms(2**legs), directions(legs))
  read (file, *) momenta
  directions = 1
  channel_strategy = 2  ! spares it the squares of single diagrams
  small_width = 0
  call setpara('param_card.dat')
  g = sqrt(16*atan(1d0)*alpha_s)
  call update_as_param()

  do point = 1, points
    terms = 0
    call matrix1(momenta(:, :, point), directions, terms)
    write (*, '(a, es25.16e3)') 'sum', sum(terms)
  end do

  calls = 0
  call cpu_time(start)
  now = start
  do while (now - start < seconds)
    do point = 1, points
      call matrix1(momenta(:, :, point), directions, terms)
    end do
    calls = calls + points
    call cpu_time(now)
  end do
  write (*, '(a, es25.16e3)') 'us_per_point', 1d6*(now - start)/calls
end program
