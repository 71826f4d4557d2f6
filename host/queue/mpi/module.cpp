#include <mpi.h>

#include <list>

#include "queue/mpi_calls.hpp"

namespace {

struct Sending {
  std::string bytes;
  MPI_Request request = MPI_REQUEST_NULL;
};

std::list<Sending> sendings;

void start(int& rank, int& size) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
}

void send(int rank, std::string bytes) {
  sendings.remove_if([](Sending& sending) {
    int done = 0;
    MPI_Test(&sending.request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  });
  Sending& sending = sendings.emplace_back(Sending{std::move(bytes)});
  MPI_Isend(sending.bytes.data(), static_cast<int>(sending.bytes.size()), MPI_BYTE, rank, 0,
            MPI_COMM_WORLD, &sending.request);
}

bool receive(int& rank, std::string& bytes) {
  int arrived = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) {
    return false;
  }
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  rank = status.MPI_SOURCE;
  bytes.resize(size);
  MPI_Recv(bytes.data(), size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return true;
}

void finish() {
  for (Sending& sending : sendings) {
    MPI_Wait(&sending.request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}

}  // namespace

extern "C" const quadrille::queue::MpiCalls quadrille_mpi_calls = {start, send, receive, finish};
