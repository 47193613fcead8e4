// Streams, other people's queues and buffers, and the counters.
#ifdef STAN_OPENCL

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <thread>
#include <vector>

#include "test/support/workload.hpp"

namespace test {

using math::map_gpu;
using math::stream_gpu;

/** Holds up the current stream's queue for a while, so that a missing order
 * shows. */
class hold_up {
 public:
  hold_up() : release_(opencl_context.context()) {
    const std::vector<cl::Event> events = {release_};
    opencl_context.queue().enqueueBarrierWithWaitList(&events);
    timer_ = std::thread([this] {
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
      release_.setStatus(CL_COMPLETE);
    });
  }
  ~hold_up() { timer_.join(); }

 private:
  cl::UserEvent release_;
  std::thread timer_;
};

/** A context of the caller's own, on the device in use. */
struct foreign {
  cl::Device device = opencl_context.device()[0];
  cl::Context context{device};
  cl::CommandQueue queue{context, device};

  template <typename T>
  cl::Buffer buffer(std::vector<T> entries) const {
    return {context, CL_MEM_COPY_HOST_PTR, entries.size() * sizeof(T),
            entries.data()};
  }
};

class streams : public ::testing::Test {
 protected:
  void SetUp() override {
    // With a pool and built kernels, no call waits for the device by accident.
    opencl_context.set_pool_limit(1 << 26);
    matrix_gpu warm = A + A;
    warm *= 2;
    warm = A;
  }
  void TearDown() override { opencl_context.set_pool_limit(0); }

  const MatrixXd a = random_integers(40, 40);
  matrix_gpu A = up(a);
  const stream_gpu first;
  const stream_gpu second;
};

TEST_F(streams, scopes_nest_and_belong_to_a_thread) {
  cl_command_queue shared = opencl_context.queue()();
  {
    const stream_gpu::scope outer(first);
    {
      const stream_gpu::scope inner(second);
      EXPECT_EQ(opencl_context.queue()(), second.queue()());
      std::thread([&] { EXPECT_EQ(opencl_context.queue()(), shared); }).join();
    }
    EXPECT_EQ(opencl_context.queue()(), first.queue()());
    EXPECT_NE(first.queue()(), shared);
    check_every_kernel<double>(70);
  }
  EXPECT_EQ(opencl_context.queue()(), shared);
}

TEST_F(streams, a_read_follows_another_streams_write) {
  const stream_gpu::scope writer(first);
  const hold_up delay;
  A *= 2;
  const matrix_gpu B = A + A;
  const stream_gpu::scope reader(second);
  EXPECT_SAME(A, 2 * a);
  EXPECT_SAME(B, 4 * a);
}

TEST_F(streams, a_write_follows_another_streams_read) {
  const stream_gpu::scope reader(first);
  const hold_up delay;
  const matrix_gpu B = A + A;
  const stream_gpu::scope writer(second);
  A *= 3;
  EXPECT_SAME(A, 3 * a);
  EXPECT_SAME(B, 2 * a);
}

TEST_F(streams, freed_memory_is_not_reused_while_another_stream_reads_it) {
  const stream_gpu::scope reader(first);
  const hold_up delay;
  const matrix_gpu B = A + A;
  {
    const stream_gpu::scope use(second);
    const matrix_gpu also_read = A;
    A = matrix_gpu();
    for (const matrix_gpu& zeros :
         std::vector<matrix_gpu>(8, matrix_gpu(40, 40)))
      EXPECT_EQ(sum(zeros), 0);
  }
  EXPECT_SAME(B, 2 * a);
}

TEST_F(streams, overlapped_work_keeps_its_place_in_the_order) {
  detail::stream& on = detail::current_stream();
  const auto entries = detail::view_of(A);
  const auto add_one = [&](detail::stream& side) {
    map(side, entries, {"x0 + 1", entries});
  };
  add_one(on);
  const hold_up delay;
  A *= 2;
  on.overlap(add_one, [] {});
  A *= 2;
  EXPECT_THROW(on.overlap(add_one, [] { throw std::domain_error("beside"); }),
               std::domain_error);
  EXPECT_SAME(A, MatrixXd(4 * a.array() + 7));
}

TEST_F(streams, follow_a_callers_own_commands) {
  const stream_gpu::scope writer(first);
  const hold_up delay;
  opencl_context.queue().enqueueFillBuffer(A.buffer(), 7.0, 0, sizeof(double));
  const stream_gpu::scope reader(second);
  EXPECT_EQ(down(A)(0), 7);
}

TEST_F(streams, that_only_read_the_same_matrix_do_not_wait_for_each_other) {
  const auto work = [&] {
    for (const stream_gpu& stream : {first, second}) {
      const stream_gpu::scope use(stream);
      EXPECT_SAME(A * A + A, times(a, a) + a);
    }
  };
  work();
  const int markers = driver().markers;
  work();
  EXPECT_EQ(driver().markers, markers);
}

TEST_F(streams, may_end_with_work_queued) {
  const int objects = driver().live_objects;
  opencl_context.set_pool_limit(0);
  for (int round = 0; round < 20; ++round) {
    const stream_gpu::scope use{stream_gpu()};
    A += matrix_gpu(up(a));
  }
  EXPECT_SAME(A, 21 * a);
  EXPECT_LE(driver().live_objects, objects);
}

TEST_F(streams, factor_side_by_side_with_the_same_bits) {
  // On the tensor path these LU panels are several groups that wait for each
  // other.
  const int n = device().info.is_gpu() ? 1500 : 100;
  const matrix_gpu G = up(random(n, n));
  const matrix_gpu S = up(random_spd(n));
  const MatrixXd x = down(mdivide_left(G, S.col(0)));
  const MatrixXd y = down(mdivide_left_spd(S, G.col(0)));
  std::vector<std::thread> threads(6);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      const stream_gpu::scope use{stream_gpu()};
      for (int round = 0; round < 10; ++round) {
        EXPECT_SAME(mdivide_left(G, S.col(0)), x);
        EXPECT_SAME(mdivide_left_spd(S, G.col(0)), y);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

PRECISION_SUITE(mapped);

TYPED_TEST(mapped,
           buffers_of_another_context_are_factored_in_their_own_entries) {
  using T = TypeParam;
  const foreign theirs;
  const stream_gpu::scope use{stream_gpu(theirs.queue)};
  EXPECT_EQ(opencl_context.context()(), theirs.context());
  for (const int n : {1, 7, 131}) {
    for (const int offset : {0, 3}) {
      const int stride = n + 1 + offset;
      const MatrixXd s = random_spd(n);
      std::vector<T> entries(offset + stride * (n - 1) + n, -7);
      Eigen::Map<Eigen::Matrix<T, -1, -1>, 0, Eigen::OuterStride<>> host(
          entries.data() + offset, n, n, Eigen::OuterStride<>(stride));
      host = s.cast<T>();
      const cl::Buffer buffer = theirs.buffer(entries);
      math::block_gpu<T> B = map_gpu<T>(buffer, n, n, stride, offset);
      EXPECT_CLOSE(B * B, times(s, s), 100);
      const std::int64_t moved = opencl_context.counters().bytes_to_device;
      B = cholesky_decompose(B);
      EXPECT_EQ(opencl_context.counters().bytes_to_device, moved);
      EXPECT_CLOSE(B, eigen_cholesky(s), 100);
      EXPECT_CLOSE(mdivide_left_tri_low(B, B), eye(n), 100);
      theirs.queue.enqueueReadBuffer(
          buffer, CL_TRUE, 0, entries.size() * sizeof(T), entries.data());
      EXPECT_SAME(B, host.template cast<double>());
      host.setConstant(-7);
      EXPECT_EQ(entries, std::vector<T>(entries.size(), -7));
    }
  }
}

TEST(map_gpu, results_outlive_their_stream_and_stay_in_their_context) {
  const matrix_gpu ours = up(S3());
  matrix_gpu L;
  {
    const foreign theirs;
    const stream_gpu::scope use{stream_gpu(theirs.queue)};
    L = cholesky_decompose(up(S3()));
    EXPECT_ERROR(std::invalid_argument, ours * 2,
                 "different devices or contexts");
  }
  EXPECT_SAME(L * L.transpose(), S3());
  EXPECT_ERROR(std::invalid_argument, L * ours,
               "different devices or contexts");
}

TEST(map_gpu, knows_a_buffer_however_it_is_reached) {
  const MatrixXd a = random_integers(600, 3);
  opencl_context.set_pool_limit(1 << 20);
  const auto B = [&] {
    const matrix_gpu A = up(a);
    const auto part = A.block(1, 1, 599, 2).transpose();
    EXPECT_EQ(part.offset(), 1 + A.outer_stride());
    EXPECT_EQ(part.inner_stride(), A.outer_stride());
    EXPECT_EQ(part.outer_stride(), 1);
    return map_gpu(part.buffer(), 600, 3, A.outer_stride());
  }();
  const matrix_gpu same_size(600, 3);
  EXPECT_SAME(B, a);
  map_gpu(B.buffer(), 599, 1, 599, 1) = map_gpu(B.buffer(), 599, 1);
  EXPECT_SAME(B.block(1, 0, 599, 1), a.col(0).head(599));
  opencl_context.set_pool_limit(0);
}

TEST(map_gpu, refuses_what_does_not_fit) {
  const foreign theirs;
  const cl::Buffer buffer = theirs.buffer(std::vector<double>(12));
  EXPECT_ERROR(std::invalid_argument, map_gpu(buffer, 3, 4),
               "map_gpu: the buffer is of another context");
  EXPECT_ERROR(std::invalid_argument, stream_gpu{cl::CommandQueue()},
               "the queue is null");
  const cl::CommandQueue unordered(theirs.context, theirs.device,
                                   CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  EXPECT_ERROR(std::invalid_argument, stream_gpu{unordered},
               "stream_gpu: the queue is out of order");
  const stream_gpu::scope use{stream_gpu(theirs.queue)};
  EXPECT_EQ(sum(map_gpu(buffer, 2, 3, 4, 2)), 0);
  EXPECT_ERROR(std::invalid_argument, map_gpu(buffer, 2, 3, 4, 3),
               "has 12 entries, too few");
  EXPECT_ERROR(std::invalid_argument, map_gpu(buffer, 2, 5, INT64_MAX / 2, 0),
               "too few");
  EXPECT_ERROR(std::invalid_argument, map_gpu(buffer, 3, 2, 2, 0),
               "outer_stride is 2");
  EXPECT_ERROR(std::invalid_argument, map_gpu(buffer, 3, 2, 3, -1), "negative");
  EXPECT_ERROR(std::invalid_argument, map_gpu(buffer, -3, 2), "negative");
  EXPECT_ERROR(std::invalid_argument, map_gpu(cl::Buffer(), 1, 1), "null");
  const cl::Buffer fixed(theirs.context, CL_MEM_READ_ONLY, 64);
  EXPECT_ERROR(std::invalid_argument, map_gpu(fixed, 2, 2).zeros(),
               "read-only");
}

TEST(counters, count_launches_waits_and_bytes) {
  const math::device_counters before = opencl_context.counters();
  const matrix_gpu A = up(random(10, 7));
  down(A + A);
  opencl_context.finish();
  const math::device_counters after = opencl_context.counters();
  EXPECT_EQ(after.launches - before.launches, 1);
  EXPECT_EQ(after.waits - before.waits, 3);
  EXPECT_EQ(after.bytes_to_device - before.bytes_to_device, 560);
  EXPECT_EQ(after.bytes_to_host - before.bytes_to_host, 560);
}

TEST(queues, are_flushed_before_they_grow_long) {
  matrix_gpu A(2, 2);
  const int flushes = driver().flushes;
  for (int round = 0; round < 640; ++round) A += 1;
  EXPECT_GE(driver().flushes - flushes, 10);
}

}  // namespace test

#endif  // STAN_OPENCL
